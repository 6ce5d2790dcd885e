import { distance } from "fastest-levenshtein";

const MOST_LISTED = 20;
const LONGEST_NAME = 256;

export const quote = (name: string): string => JSON.stringify(name.length > 80 ? `${name.slice(0, 80)}…` : name);

/** The candidate that a mistyped name most likely meant. */
export function closest(name: string, candidates: readonly string[]): string | undefined {
  if (name.length > LONGEST_NAME) return undefined;
  let best: string | undefined;
  let limit = Math.max(2, Math.floor(name.length / 3));
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - name.length) > limit) continue;
    const edits = distance(name.toLowerCase(), candidate.toLowerCase());
    if (edits <= limit && edits < name.length) [best, limit] = [candidate, edits - 1];
  }
  return best;
}

/** The fix for an unknown name: the likeliest one, or else the choices. */
export function suggest(name: string, candidates: readonly string[]): string {
  const meant = closest(name, candidates);
  if (meant !== undefined) return `Did you mean ${quote(meant)}?`;
  if (candidates.length === 0) return "None is declared.";
  return `Use one of: ${candidates.slice(0, MOST_LISTED).join(", ")}${candidates.length > MOST_LISTED ? ", …" : "."}`;
}
