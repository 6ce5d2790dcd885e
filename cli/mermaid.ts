import type { Tree } from "../tree";
import type { AgentSpec } from "../tree/agents";
import type { GatewaySpec } from "../tree/gateways";
import type { ToolSpec } from "../tree/tools";

const CALLERS = { NONE: "Anyone", AWS_IAM: "IAM principals with a grant", CUSTOM_JWT: "Holders of an allowed JWT" };

const SHAPES = {
  caller: ["([", "])"],
  agent: ["[[", "]]"],
  gateway: ["{{", "}}"],
  tool: ["[", "]"],
  store: ["[(", ")]"],
};

/** Everything but plain words is written as a character code, which Mermaid never reads as syntax or markup. */
const quoted = (...lines: string[]): string =>
  `"${lines.map((line) => line.replace(/[^\p{L}\p{N} .,_-]|\b_|_\b|(?<=direction) /gu, (it) => `#${it.codePointAt(0)};`)).join("<br>")}"`;

class Chart {
  readonly lines = new Set(["flowchart LR"]);
  private readonly ids = new Map<unknown, string>();

  /** Draws a thing once, and gives its id. */
  node(thing: unknown, shape: keyof typeof SHAPES, ...label: string[]): string {
    const id = this.ids.get(thing) ?? `n${this.ids.size}`;
    this.ids.set(thing, id);
    this.lines.add(`  ${id}${SHAPES[shape].join(quoted(...label))}`);
    return id;
  }

  edge(from: string, to: string, label?: string): void {
    this.lines.add(`  ${from} -->${label ? `|${quoted(label)}|` : ""} ${to}`);
  }

  callers(type: keyof typeof CALLERS, to: string): void {
    this.edge(this.node(type, "caller", CALLERS[type]), to);
  }
}

/** A flowchart of who can reach what. It shows keys and kinds, and no values. */
export function mermaid({ agents, gateways }: Tree): string {
  const chart = new Chart();
  const drawn = new Map<object, string>(gateways.map((gateway) => [gateway, drawGateway(chart, gateway)]));
  for (const agent of agents) {
    const id = drawAgent(chart, agent);
    chart.callers(agent.authorizer.type, id);
    const { gateway, memory } = agent;
    if (gateway) chart.edge(id, drawn.get(gateway) ?? chart.node(gateway, "gateway", "Existing gateway"));
    if (memory) chart.edge(id, chart.node(memory, "store", `Memory ${memory.key}`));
  }
  return [...chart.lines].join("\n");
}

function drawAgent(chart: Chart, agent: AgentSpec): string {
  return chart.node(agent, "agent", `Agent ${agent.key}`, agent.authorizer.type);
}

function drawGateway(chart: Chart, gateway: GatewaySpec): string {
  const id = chart.node(gateway, "gateway", `Gateway ${gateway.key}`, gateway.authorizer.type);
  chart.callers(gateway.authorizer.type, id);
  for (const tool of gateway.tools) chart.edge(id, drawTool(chart, tool));
  return id;
}

function drawTool(chart: Chart, tool: ToolSpec): string {
  const id = chart.node(tool, "tool", `Tool ${tool.key}`, tool.target.kind);
  const { credentials, target } = tool;
  if (target.kind === "agent") chart.edge(id, drawAgent(chart, target.agent));
  if ("provider" in credentials) {
    const { provider, type } = credentials;
    const name = "key" in provider ? `Credential ${provider.key}` : "Existing credential";
    chart.edge(id, chart.node(provider, "store", name), type);
  }
  return id;
}
