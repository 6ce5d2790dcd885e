import fc from "fast-check";
import { DISCOVERY_URL, tool } from "../support/trees.mjs";
import { FUNCTION } from "./stack.mjs";

/** A tree in the few terms that edits change. An authorizer is a type, or the clients that a JWT may come from. */
export const START = {
  tools: { a: { kind: "lambda", variant: 0 }, b: { kind: "openapi", variant: 0 }, c: { kind: "lambda", variant: 1 } },
  gateways: {
    x: { authorizer: ["app"], tools: ["a", "b"], rules: true },
    y: { authorizer: "AWS_IAM", tools: ["b", "c"], rules: false },
  },
  agentGateway: "y",
};

const AUTHORIZERS = ["NONE", "AWS_IAM", ["app"], ["partner"], ["app", "partner"]];

const KINDS = {
  lambda: (variant) => tool(`f${variant}`),
  openapi: (variant) => ({ openapi: "weather.json", credentials: `k${variant}` }),
};

const RULES = [
  { allow: ["*"], anyone: true },
  'forbid (principal, action, resource) when { principal.hasTag("muted") };',
];

export function treeOf({ tools, gateways, agentGateway }) {
  const map = (record, convert) => Object.fromEntries(Object.entries(record).map(([key, it]) => [key, convert(it)]));
  const entries = map(tools, ({ kind, variant }) => KINDS[kind](variant));
  const used = (key, entry) =>
    Object.fromEntries(Object.values(entries).flatMap((it) => (it[key] ? [[it[key], entry]] : [])));
  return {
    functions: used("function", FUNCTION),
    credentials: used("credentials", { apiKey: "not-a-real-key" }),
    tools: entries,
    gateways: map(gateways, ({ authorizer, tools, rules }) => ({
      tools,
      authorizer: Array.isArray(authorizer)
        ? { jwt: { discoveryUrl: DISCOVERY_URL, allowedClients: authorizer } }
        : authorizer,
      ...(rules && authorizer !== "NONE" && { policies: Array.isArray(authorizer) ? RULES : RULES.slice(0, 1) }),
    })),
    memory: { chat: { strategies: ["semantic"] } },
    agents: { bot: { path: "bot", memory: "chat", ...(agentGateway && { gateway: agentGateway }) } },
  };
}

const without = (list, item) => list.filter((it) => it !== item);
const freeKey = (record, keys) => [...keys].filter((key) => !(key in record));

function rename(record, from, to) {
  record[to] = record[from];
  Reflect.deleteProperty(record, from);
}

/** Each changes a model in place. `pick` chooses from a list, and `key` and `gateway` are chosen already. */
const EDITS = {
  "add a tool"({ tools }, { pick, gateway }) {
    const key = pick(freeKey(tools, "abcdefghijkl"));
    tools[key] = { kind: pick(Object.keys(KINDS)), variant: pick([0, 1]) };
    gateway.tools.push(key);
  },
  "remove a tool"({ tools, gateways }, { key }) {
    Reflect.deleteProperty(tools, key);
    for (const gateway of Object.values(gateways)) gateway.tools = without(gateway.tools, key);
  },
  "rename a tool"({ tools, gateways }, { pick, key }) {
    const to = pick(freeKey(tools, "abcdefghijklm"));
    rename(tools, key, to);
    for (const gateway of Object.values(gateways)) gateway.tools = gateway.tools.map((it) => (it === key ? to : it));
  },
  "move a tool"({ gateways }, { pick, gateway }) {
    const key = pick(gateway.tools);
    const other = pick(without(Object.values(gateways), gateway));
    gateway.tools = without(gateway.tools, key);
    other.tools = [...without(other.tools, key), key];
  },
  "change a tool's kind"({ tools }, { pick, key }) {
    tools[key].kind = pick(without(Object.keys(KINDS), tools[key].kind));
  },
  "change a tool's function or credential"({ tools }, { key }) {
    tools[key].variant = 1 - tools[key].variant;
  },
  "change an authorizer"(_, { pick, gateway }) {
    gateway.authorizer = pick(AUTHORIZERS.filter((it) => String(it) !== String(gateway.authorizer)));
  },
  "rename a gateway"(model, { pick }) {
    const [from, to] = [pick(Object.keys(model.gateways)), pick(freeKey(model.gateways, "wxyz"))];
    rename(model.gateways, from, to);
    if (model.agentGateway === from) model.agentGateway = to;
  },
  "attach or detach the agent"(model, { pick }) {
    model.agentGateway = pick(without([undefined, ...Object.keys(model.gateways)], model.agentGateway));
  },
  "attach or detach rules"(_, { gateway }) {
    gateway.rules = !gateway.rules;
  },
};

/** A seeded walk from `START`. Each step makes three edits at once, because it is edits that meet which go wrong. */
export function* walk(seed, length) {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: length * 100 });
  const pick = (list) => list[numbers.pop() % list.length];
  let model = START;
  while (length > 0) {
    const next = structuredClone(model);
    const edits = [];
    const hasEmptyGateway = () => Object.values(next.gateways).some(({ tools }) => tools.length === 0);
    while (edits.length < 3 && !hasEmptyGateway()) {
      edits.push(pick(Object.keys(EDITS)));
      const chosen = { pick, key: pick(Object.keys(next.tools)), gateway: pick(Object.values(next.gateways)) };
      EDITS[edits.at(-1)](next, chosen);
    }
    if (hasEmptyGateway()) continue;
    yield { edits, before: model, after: next };
    model = next;
    length--;
  }
}
