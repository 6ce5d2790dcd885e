import { type Later, gather } from "./later";
import type { Site } from "./site";

export type Environment = Record<string, Later<string>>;

/** Refuses variables that are together too large for AWS. Values that are not known yet are counted when they are. */
export function limitEnvironment(
  environment: Environment,
  maxBytes: number,
  site: Site,
  measured: (known: Record<string, string>) => string = (known) => Object.entries(known).flat().join(""),
): Later<Record<string, string>> {
  return site.whenKnown(gather(environment), (known, knownSite) => {
    const bytes = Buffer.byteLength(measured(known));
    if (bytes > maxBytes)
      knownSite.error(`holds ${bytes} bytes; AWS takes ${maxBytes} in all. Put large settings in a file.`);
    return known;
  });
}
