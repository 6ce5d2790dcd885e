/** `fetch` without its limit of five silent minutes, since AgentCore lets a call take fifteen. */
export async function patientFetch(url: string | URL, init?: RequestInit): Promise<Response> {
  const { getGlobalDispatcher } = await import("undici");
  // The global one holds the user's proxy.
  const dispatcher = getGlobalDispatcher().compose(
    (dispatch) => (request, handler) => dispatch({ ...request, headersTimeout: 0, bodyTimeout: 0 }, handler),
  );
  return fetch(url, { ...init, dispatcher } as unknown as RequestInit);
}
