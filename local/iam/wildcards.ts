/** IAM's patterns: `*` stands for any run of characters and `?` for exactly one. */
export function matchesWildcards(pattern: string, text: string): boolean {
  if (!/[*?]/.test(pattern)) return pattern === text;
  // Each piece between stars takes its earliest place and keeps it, so many stars cause no backtracking.
  const [first, ...rest] = pattern.split("*").map((piece) => piece.replace(/[^\w?]/g, "\\$&").replaceAll("?", "."));
  const last = rest.pop();
  const middle = rest.map((piece, index) => `(?=(.*?${piece}))\\${index + 1}(?:)`).join("");
  return new RegExp(`^${first}${middle}${last === undefined ? "" : `.*${last}`}$`, "s").test(text);
}
