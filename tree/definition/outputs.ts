import { type Field, type RecordShape, map, record, required, text } from "./shapes";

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

const gateway = record("GatewayDetails", "A deployed gateway.", {
  url: value("The MCP endpoint, which speaks Streamable HTTP."),
  arn: value("Its ARN."),
  gatewayId: value("Its id."),
  roleArn,
  targets: byKey(target, "Its targets, by tool key."),
});

const agent = record("AgentDetails", "A deployed agent.", {
  url: value("Where to POST an invocation."),
  arn: value("Its runtime's ARN."),
  runtimeId: value("Its runtime's id."),
  roleArn,
});

/** What each component gives back in every language. The classes have these properties, and their children besides. */
export const OUTPUTS: Record<"Ai" | "Gateway" | "Agent", RecordShape> = {
  Ai: record("AiDetails", "A deployed tree.", {
    functions: byKey(lambdaFunction, "The functions, by key."),
    gateways: byKey(gateway, "The gateways, by key. When none is declared, the only one has the key `default`."),
    agents: byKey(agent, "The agents, by key."),
  }),
  Gateway: gateway,
  Agent: agent,
};
