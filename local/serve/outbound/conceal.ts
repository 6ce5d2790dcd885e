/** Replaces secrets in a text, in each spelling that a server may quote them in. */
export function conceal(text: string, secrets: string[]): string {
  const spellings = secrets.flatMap((secret) => {
    const inForm = formEncoded(secret);
    return [
      secret,
      encodeURIComponent(secret),
      inForm,
      inForm.replaceAll("+", "%20"),
      JSON.stringify(secret).slice(1, -1),
    ];
  });
  return spellings.filter(Boolean).reduce((rest, spelling) => rest.replaceAll(spelling, "[secret]"), text);
}

export function formEncoded(value: string): string {
  return new URLSearchParams([["", value]]).toString().slice(1);
}
