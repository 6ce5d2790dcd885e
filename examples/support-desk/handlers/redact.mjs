const CARD_NUMBER = /\b(?:\d[ -]?){9,15}(\d{4})\b/g;

const hide = (_key, value) => (typeof value === "string" ? value.replace(CARD_NUMBER, "**** $1") : value);

/** Leaves only the last four digits of each card number in a result. */
export async function handler({ mcp: { gatewayResponse } }) {
  const { statusCode, body } = gatewayResponse;
  const result = body?.result && JSON.parse(JSON.stringify(body.result), hide);
  return {
    interceptorOutputVersion: "1.0",
    mcp: { transformedGatewayResponse: { statusCode, body: result ? { ...body, result } : body } },
  };
}
