import { DEVELOPER_CREDENTIALS } from "../../dist/local/serve/index.js";
import { connect, listTools } from "../support/mcp.mjs";
import { DISCOVERY_URL, ECHO, tool } from "../support/trees.mjs";

export const JWT = { jwt: { discoveryUrl: DISCOVERY_URL, allowedAudience: ["desk"] } };

const properties = {
  amount: { type: "number" },
  count: { type: "integer" },
  note: { type: "string" },
  urgent: { type: "boolean" },
  address: { type: "object", properties: { country: { type: "string" } }, required: ["country"] },
};
const refund = {
  name: "refund",
  description: "Refunds.",
  inputSchema: { type: "object", properties, required: ["amount"] },
};

/** A tree whose gateway `default` has these settings, and the tools `echo___say` and `pay___refund`. */
export function treeWith(settings, { tools: more, ...rest } = {}) {
  const tools = { echo: tool(), pay: { function: "echo", toolSchema: [refund] }, ...more };
  return {
    functions: { echo: ECHO },
    tools,
    gateways: { default: { tools: Object.keys(tools), ...settings } },
    ...rest,
  };
}

export const action = (name) => `AgentCore::Action::"${name}"`;

export const asDeveloper = ({ url }) => connect(url, { credentials: DEVELOPER_CREDENTIALS });

export const namesFor = async (client) => (await listTools(client)).map(({ name }) => name);
