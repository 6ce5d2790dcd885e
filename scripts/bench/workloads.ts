/** One stack, as the files that every contender builds it from. The tree is in `ai.json`. */
export interface Workload {
  name: string;
  files: Record<string, unknown>;
}

const TOOLS_PER_GATEWAY = 50;
const IMAGE = "123456789012.dkr.ecr.us-east-1.amazonaws.com/agent:1";

const range = (count: number): number[] => Array.from({ length: count }, (_, index) => index);

/** Tools on existing functions, fifty to a gateway, with an agent for each gateway. */
export function lambdaTools(count: number): Workload {
  const tools = range(count).map((index) => {
    const properties = { query: { type: "string", description: "What to look for." }, limit: { type: "integer" } };
    const inputSchema = { type: "object", properties, required: ["query"] };
    const toolSchema = [{ name: `find_${index}`, description: `Searches collection ${index}.`, inputSchema }];
    return [
      `tool${index}`,
      { function: `arn:aws:lambda:us-east-1:123456789012:function:search${index}`, toolSchema },
    ] as const;
  });
  const groups = range(Math.ceil(count / TOOLS_PER_GATEWAY));
  const keysOf = (group: number): string[] =>
    tools.slice(group * TOOLS_PER_GATEWAY, (group + 1) * TOOLS_PER_GATEWAY).map(([key]) => key);
  const ai = {
    tools: Object.fromEntries(tools),
    gateways: Object.fromEntries(groups.map((group) => [`gateway${group}`, { tools: keysOf(group) }])),
    agents: Object.fromEntries(
      groups.map((group) => [`agent${group}`, { gateway: `gateway${group}`, artifact: { image: IMAGE } }]),
    ),
  };
  return { name: count.toLocaleString("en"), files: { "ai.json": { ai } } };
}

/** One tool from an OpenAPI spec of 500 operations and over 1 MB. */
export function largeSpec(): Workload {
  const field = (index: number): [string, object] => [
    `field${index}`,
    { type: "string", description: `Field ${index} of the record, which the service stores as it is given.` },
  ];
  const body = {
    content: {
      "application/json": { schema: { type: "object", properties: Object.fromEntries(range(20).map(field)) } },
    },
  };
  const operation = (index: number): object => ({
    post: {
      operationId: `create${index}`,
      summary: `Creates record ${index}.`,
      requestBody: body,
      responses: { 200: { description: "Done." } },
    },
  });
  const spec = {
    openapi: "3.0.3",
    info: { title: "Records", version: "1" },
    servers: [{ url: "https://records.example.com" }],
    paths: Object.fromEntries(range(500).map((index) => [`/records${index}`, operation(index)])),
  };
  const provider =
    "arn:aws:bedrock-agentcore:us-east-1:123456789012:token-vault/default/apikeycredentialprovider/records";
  const ai = {
    tools: { records: { openapi: "spec.json", credentials: { type: "API_KEY", provider } } },
    gateways: { gateway0: { tools: ["records"] } },
    agents: { agent0: { gateway: "gateway0", artifact: { image: IMAGE } } },
  };
  return { name: "OpenAPI", files: { "ai.json": { ai }, "spec.json": spec } };
}
