import { type Environment, limitEnvironment } from "../environment";
import type { Site } from "../site";
import { LINK_VARIABLES, type Links } from "./links";

export const MAX_ENVIRONMENT_BYTES = 4000;
const MAX_VARIABLES = 50;

/** The least that AWS's URLs and ids take. Their true lengths are checked when they are known. */
const SHORTEST_URL = "https://a-abcdefghij.gateway.bedrock-agentcore.us-east-1.amazonaws.com/mcp";
const SHORTEST_ID = "a-abcdefghij";

/** Checks an agent's own variables together with those that its links will add, and any others that are `added`. */
export function readVariables(own: Environment, links: Links, site: Site, added?: Environment): Environment {
  const all = Object.fromEntries(
    Object.entries({ ...own, ...added }).map(([name, it]) => [name, typeof it === "string" ? it : ""]),
  );
  for (const [link, name] of Object.entries(LINK_VARIABLES)) {
    if (typeof links[link as keyof Links] !== "object") continue;
    const value = link === "gateway" ? "URL" : "id";
    if (name in own) site.at(name).warn(`is replaced by the ${value} of the agent's ${link}. Remove it.`);
    all[name] = link === "gateway" ? SHORTEST_URL : SHORTEST_ID;
  }
  const count = Object.keys(all).length;
  if (count > MAX_VARIABLES) {
    site.error(`with those added for the agent these are ${count} variables; AWS takes ${MAX_VARIABLES}. Remove some.`);
  }
  limitEnvironment(all, MAX_ENVIRONMENT_BYTES, site);
  return own;
}
