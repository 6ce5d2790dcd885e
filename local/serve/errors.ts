/** Something that would work on AWS but cannot here. Callers are always told, since no log on AWS would explain it. */
export class NotSimulated extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
