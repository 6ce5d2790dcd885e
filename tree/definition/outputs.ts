import { type Field, type RecordShape, map, optional, record, required, text } from "./shapes";

const value = (doc: string): Field => required(text(), doc);
const byKey = (entry: RecordShape, doc: string): Field => required(map(entry), doc);

const roleArn = value("The ARN of the role that it runs as.");

const lambdaFunction = record("FunctionDetails", "A function that was built from `functions`.", {
  name: value("Its name in Lambda."),
  arn: value("Its ARN."),
  roleArn,
});

const target = record("TargetDetails", "A gateway's target.", {
  name: value("Its name, with which the names of its tools start."),
  targetId: value("Its id."),
});

const credentials = byKey(
  record("CredentialDetails", "A credential provider in the token vault.", {
    name: value("Its name."),
    arn: value("Its ARN."),
    callbackUrl: optional(text(), "For an OAuth2 client: the redirect URI to register with the vendor."),
  }),
  "The entries of `credentials`, by key.",
);

const memory = record("MemoryDetails", "A memory.", { arn: value("Its ARN."), memoryId: value("Its id.") });

const browser = record("BrowserDetails", "A custom browser.", {
  arn: value("Its ARN."),
  browserId: value("Its id."),
  roleArn,
});

const codeInterpreter = record("CodeInterpreterDetails", "A custom code interpreter.", {
  arn: value("Its ARN."),
  codeInterpreterId: value("Its id."),
  roleArn,
});

const endpoint = record("EndpointDetails", "An agent's named endpoint.", {
  name: value("What callers give as the qualifier."),
  agentRuntimeEndpointArn: value("Its ARN."),
});

const gateway = record("GatewayDetails", "A deployed gateway.", {
  url: value("The MCP endpoint, which speaks Streamable HTTP."),
  arn: value("Its ARN."),
  gatewayId: value("Its id."),
  roleArn,
  targets: byKey(target, "Its targets, by tool key."),
  credentials,
});

const agent = record("AgentDetails", "A deployed agent.", {
  url: value("Where to POST an invocation."),
  arn: value("Its runtime's ARN."),
  runtimeId: value("Its runtime's id."),
  roleArn,
  endpoints: byKey(endpoint, "Its named endpoints, by name."),
  memory: optional(memory, "Its memory, if it has one."),
});

/** What each component gives back in every language. The classes have these properties, and their children besides. */
export const OUTPUTS: Record<"Ai" | "Gateway" | "Agent", RecordShape> = {
  Ai: record("AiDetails", "A deployed tree.", {
    functions: byKey(lambdaFunction, "The functions, by key."),
    gateways: byKey(gateway, "The gateways, by key. When none is declared, the only one has the key `default`."),
    agents: byKey(agent, "The agents, by key."),
    credentials,
    memory: byKey(memory, "The entries of `memory`, by key."),
    browsers: byKey(browser, "The entries of `browsers`, by key."),
    codeInterpreters: byKey(codeInterpreter, "The entries of `codeInterpreters`, by key."),
  }),
  Gateway: gateway,
  Agent: agent,
};
