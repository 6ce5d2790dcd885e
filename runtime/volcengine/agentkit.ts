import { type Settings, isBytePlus } from "../catalogue";
import type { Api } from "./actions";

/** AgentKit's API. Sandboxes and skill spaces are on different hosts, each with a setting of its own. */
export function agentKitApi(settings: Settings, part: "sandboxes" | "skills"): Api {
  const bytePlus = isBytePlus(settings);
  const service = settings.AGENTKIT_TOOL_SERVICE_CODE || "agentkit";
  const region = settings.AGENTKIT_TOOL_REGION || (bytePlus ? "ap-southeast-1" : "cn-beijing");
  const host =
    part === "sandboxes"
      ? settings.AGENTKIT_TOOL_HOST || `${service}.${region}.${bytePlus ? "bytepluses" : "volces"}.com`
      : settings.AGENTKIT_SKILL_HOST || `agentkit.${region}.${bytePlus ? "byteplusapi" : "volcengineapi"}.com`;
  return { url: `${settings.AGENTKIT_TOOL_SCHEME || "https"}://${host}/`, service, region, version: "2025-10-30" };
}
