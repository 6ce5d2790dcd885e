import { NotSimulated } from "../errors";
import { isLoopback } from "../http";

const SETTING = "AGENTCORE_LOCAL_ENDPOINTS";

function standIns(): Map<string, string> {
  const entries = (process.env[SETTING] ?? "").split(/[\s,]+/).filter(Boolean);
  return new Map(
    entries.map((entry, index) => {
      const [real, standIn, ...rest] = entry.split("=").map(originIn);
      if (real && standIn && rest.length === 0) return [real, standIn];
      throw new NotSimulated(
        `Entry ${index + 1} of ${SETTING} must be two origins without paths, such as https://api.example.com=http://127.0.0.1:8080.`,
      );
    }),
  );
}

function originIn(text: string): string | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return url && url.href === `${url.origin}/` ? url.origin : undefined;
}

/** Where a request really goes: the server that the user has put in its origin's place, if there is one. */
export function destinationOf(url: URL): URL {
  const standIn = standIns().get(url.origin);
  return new URL(standIn ? standIn + url.pathname + url.search : url);
}

/** Refuses a URL that would leave this machine, unless the user has put another server in its place. */
export function requireStandIn(url: URL, reason: string): void {
  const { origin } = url;
  if (isLoopback(url) || standIns().has(origin)) return;
  throw new NotSimulated(
    `The local cloud cannot call ${origin}: ${reason}. To use a server of your own, set ${SETTING}=${origin}=http://127.0.0.1:<port>.`,
  );
}
