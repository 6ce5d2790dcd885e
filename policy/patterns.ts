import picomatch from "picomatch";

/** Whether one of the globs matches. A leading `!` is plain text: in an allow-list it would allow everything else. */
export function matchesAny(text: string, globs: string[], options: { nocase?: boolean } = {}): boolean {
  return picomatch.isMatch(text, globs, { dot: true, nonegate: true, ...options });
}

export const hasWildcard = (text: string): boolean => /[*?]/.test(text);

export const isHttps = (url: string): boolean => /^https:\/\//i.test(url);

export interface Arn {
  service: string;
  region: string;
  account: string;
  resource: string;
}

/** Parts that are missing are `*`, since a pattern such as `arn:aws:lambda:*` covers them. */
export function parseArn(arn: string): Arn {
  const [, , service = "*", region = "*", account = "*", ...rest] = arn.split(":");
  return { service, region, account, resource: rest.length > 0 ? rest.join(":") : "*" };
}
