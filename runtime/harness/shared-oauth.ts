import { decodeJwt } from "jose";
import { type Invocation, refusal } from "./requests";

/** Holds a request to what an end user may do: no general overrides, and only their own sessions. */
export function asEndUser(invocation: Invocation, headers: Headers): Invocation {
  const user = subjectOf(headers.get("authorization") ?? "");
  if (!user) throw refusal(401, { error: "The request needs a bearer token with a sub claim." });
  if (Object.keys(invocation.overrides).some((field) => field !== "mcp_servers")) {
    throw refusal(400, { error: "A deployment with a JWT authorizer takes no overrides except harness.mcp_servers." });
  }
  return { ...invocation, user, overwrite: false };
}

/** AgentCore verifies the token, and nothing else can reach the server. */
function subjectOf(authorization: string): string | undefined {
  try {
    const { sub } = decodeJwt(authorization.replace(/^Bearer +/i, ""));
    return typeof sub === "string" ? sub : undefined;
  } catch {
    return undefined;
  }
}
