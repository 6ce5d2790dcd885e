import type { GatewaySpec } from "../gateways";
import type { AgentSettings, ExistingGateway } from "../generated/types";
import { Deferred, type Later } from "../later";
import { type MemorySpec, readMemory } from "../memory";
import type { Reading } from "../reading";
import { type BrowserSpec, type CodeInterpreterSpec, readBrowser, readCodeInterpreter } from "../sandboxes";
import type { Site } from "../site";

/** A browser or interpreter: a custom one, an existing one, AWS's own (`true`) or none (`false`). */
export type SandboxLink<Spec> = Spec | { arn: Later<string> } | boolean;

/** What an agent was given. */
export interface Links {
  gateway?: GatewaySpec | ExistingGateway;
  memory?: MemorySpec;
  browser: SandboxLink<BrowserSpec>;
  codeInterpreter: SandboxLink<CodeInterpreterSpec>;
}

/** The variable through which an agent finds each. */
export const LINK_VARIABLES: Record<keyof Links, string> = {
  gateway: "BEDROCK_AGENTCORE_GATEWAY_URL",
  memory: "BEDROCK_AGENTCORE_MEMORY_ID",
  browser: "BEDROCK_AGENTCORE_BROWSER_ID",
  codeInterpreter: "BEDROCK_AGENTCORE_CODE_INTERPRETER_ID",
};

export function readLinks(written: AgentSettings, key: string, site: Site, reading: Reading): Links {
  const { browser = true, codeInterpreter = true } = written;
  return {
    // The default gateway serves every tool, so an agent that is one could call itself through it.
    gateway:
      written.gateway === undefined && reading.toolAgents.has(key)
        ? undefined
        : readGatewayLink(written.gateway, site, reading),
    memory: readMemoryLink(written.memory, key, site.at("memory"), reading),
    browser: readSandboxLink(browser, "browser-custom", site.at("browser"), (given, at) =>
      typeof given === "string"
        ? reading.browsers.find(given, at)
        : readBrowser(given, inlineKey(key, "browser"), at, reading),
    ),
    codeInterpreter: readSandboxLink(
      codeInterpreter,
      "code-interpreter-custom",
      site.at("codeInterpreter"),
      (given, at) =>
        typeof given === "string"
          ? reading.codeInterpreters.find(given, at)
          : readCodeInterpreter(given, inlineKey(key, "interpreter"), at, reading),
    ),
  };
}

/** An inline entry is an ordinary one under this key, so it can move to its section and stay the same resource. */
const inlineKey = (agentKey: string, kind: string): string => (agentKey ? `${agentKey}-${kind}` : kind);

const isArn = (value: unknown): value is Deferred<string> | `arn:${string}` =>
  value instanceof Deferred || (typeof value === "string" && value.startsWith("arn:"));

function readArn(arn: Later<string>, type: string, site: Site): Later<string> {
  return site.whenKnown(arn, (known, knownSite) => {
    if (!new RegExp(String.raw`^arn:aws[a-z-]*:bedrock-agentcore:[a-z0-9-]+:\d{12}:${type}/[\w-]+$`).test(known)) {
      knownSite.error(`must be a plain key, or an ARN like arn:aws:bedrock-agentcore:<region>:<account>:${type}/<id>.`);
    }
    return known;
  });
}

export function readMemoryLink(
  written: AgentSettings["memory"],
  agentKey: string,
  site: Site,
  reading: Reading,
): MemorySpec | undefined {
  const key = inlineKey(agentKey, "memory");
  if (isArn(written)) return { key, arn: readArn(written, "memory", site) };
  return typeof written === "string"
    ? reading.memory.find(written, site)
    : written && readMemory(written, key, site, reading);
}

function readSandboxLink<Settings, Spec>(
  written: boolean | Later<string> | Settings,
  type: string,
  site: Site,
  read: (given: string | Settings, site: Site) => Spec | undefined,
): SandboxLink<Spec> {
  if (typeof written === "boolean") return written;
  if (isArn(written)) return { arn: readArn(written, type, site) };
  return read(written, site) ?? false;
}

export function readGatewayLink(written: AgentSettings["gateway"], site: Site, reading: Reading): Links["gateway"] {
  if (typeof written === "object") return written;
  if (written === undefined) {
    const [first] = reading.gateways.keys;
    if (first === undefined) return undefined;
    if (reading.hasDefaultGateway) return reading.gateways.find(first, site);
    site.warn(`has no gateway, so it gets no tools: declared gateways attach only by name. Add gateway: ${first}.`);
    return undefined;
  }
  const gateway = reading.gateways.find(written, site.at("gateway"));
  if (gateway?.authorizer.type === "CUSTOM_JWT") {
    site
      .at("gateway")
      .warn("takes only JWTs, and the agent's role gives it none. Its code must get a token and send it.");
  }
  return gateway;
}
