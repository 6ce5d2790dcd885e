import { BUILTINS, type Settings, missingSettings } from "../../runtime/catalogue";
import { HARNESS_SETTINGS, SETTINGS_FILE, SKILLS_FOLDER, mcpSettings } from "../../runtime/catalogue/harness";
import type { AuthorizerSpec } from "../authorizer";
import { VARIABLES, readBuiltinNames, readBuiltinSettings } from "../builtins";
import { BEDROCK_MODEL } from "../definition/common";
import type { Environment } from "../environment";
import type { AgentSettings, Harness, HarnessModel } from "../generated/types";
import { type Later, whenKnown } from "../later";
import type { Reading } from "../reading";
import type { Site } from "../site";
import { type LocalSkill, readSkills } from "./harness-skills";

/** The shipped server, as one agent sets it up. */
export interface HarnessSpec {
  kind: "harness";
  /** Settings that go into the zip, as a runtime's variables are too small for them. */
  packed: Record<string, string>;
  skills: LocalSkill[];
  /** One JSON object. */
  secrets?: Later<string>;
  /** Whether a request can reach a tool that generates files. */
  makesFiles: boolean;
}

export const LAYOUT: Record<"settingsFile" | "skillsFolder" | "nameVariable", string> = {
  settingsFile: SETTINGS_FILE,
  skillsFolder: SKILLS_FOLDER,
  nameVariable: HARNESS_SETTINGS.name,
};

const CODE_KEYS = ["handler", "runtime", "path", "package", "artifact"] as const;
const MAX_HEADERS = 20;
const MAX_VARIABLE_LENGTH = 2048;

/** Gives what the agent runs, its other settings as the server needs them, and the variables yet to be added. */
export function readHarness(
  harness: Harness,
  agent: AgentSettings,
  authorizer: AuthorizerSpec,
  agentSite: Site,
  reading: Reading,
): { artifact: HarnessSpec; agent: AgentSettings; added: Environment } {
  checkAgent(agent, agentSite, reading);
  const site = agentSite.at("harness");
  const isShared = authorizer.type === "CUSTOM_JWT";
  const model = harness.model && readModel(harness.model, site.at("model"));
  const servers = (harness.mcpServers ?? []).map((server, index) => ({ ...server, names: mcpSettings(index + 1) }));
  const keys = given([
    [HARNESS_SETTINGS.modelApiKey, model?.apiKey],
    ...servers.map(({ names, apiKey }) => [names.apiKey, apiKey] as const),
  ]);
  const written = {
    environment: { ...agent.environment, ...harness.environment },
    secrets: { ...harness.secrets, ...keys },
  };
  const tools = readBuiltinNames(harness.tools ?? [], site.at("tools"));
  const { environment, secrets } = readBuiltinSettings(tools, written, site);
  const present = presenceOf({ ...written.environment, ...written.secrets });
  const skills = readSkills(harness.skills ?? [], present, site.at("skills"));

  const short = given([
    [HARNESS_SETTINGS.modelName, model?.name],
    [HARNESS_SETTINGS.modelProvider, model?.provider],
    [HARNESS_SETTINGS.modelApiBase, model?.apiBase],
    [HARNESS_SETTINGS.maxLlmCalls, harness.maxLlmCalls && whenKnown(harness.maxLlmCalls, String)],
    [HARNESS_SETTINGS.sharedOAuth, isShared ? "true" : undefined],
    [VARIABLES.tools, tools.map(({ name }) => name).join()],
  ]);
  const long = given([
    [HARNESS_SETTINGS.systemPrompt, readPrompt(harness.systemPrompt, site.at("systemPrompt"))],
    [HARNESS_SETTINGS.skills, skills.references.join()],
    ...servers.flatMap(({ names, endpoint, protocol }) => [
      [names.endpoint, endpoint] as const,
      [names.protocol, protocol] as const,
    ]),
  ]);
  const taken = [LAYOUT.nameVariable, ...Object.keys({ ...short, ...long, ...keys })];
  refuseTaken(agent.environment, taken, agentSite.at("environment"));
  refuseTaken(harness.environment, [...taken, ...Object.keys(agent.environment ?? {})], site.at("environment"));
  refuseTaken(harness.secrets, taken, site.at("secrets"));

  // A zip is made before any Output is known, and must hold no secret.
  const packed: Record<string, string> = {};
  for (const [name, value] of Object.entries(long)) (typeof value === "string" ? packed : short)[name] = value;
  const reachable = isShared ? tools : BUILTINS.filter((tool) => missingSettings(tool, present).length === 0);
  const makesFiles = reachable.some((tool) => tool.makesFiles);
  const header = isShared ? "Authorization" : "X-Model-API-Key";
  return {
    artifact: { kind: "harness", packed, skills: skills.local, secrets, makesFiles },
    agent: {
      ...agent,
      environment: { ...environment, ...short },
      models: [...(model?.name && model.provider === "bedrock" ? [model.name] : []), ...(agent.models ?? [])],
      requestHeaders: withHeader(header, agent.requestHeaders?.allowlist ?? [], agentSite.at("requestHeaders")),
      browser: false,
      codeInterpreter: false,
    },
    // Their values are not known yet, so these are as long as they can be.
    added: given([
      [LAYOUT.nameVariable, "x".repeat(48)],
      [VARIABLES.secretArn, secrets && "x".repeat(200)],
      [VARIABLES.secretVersion, secrets && "x".repeat(64)],
      [VARIABLES.filesBucket, makesFiles ? "x".repeat(63) : undefined],
    ]),
  };
}

const given = (entries: (readonly [string, Later<string> | 0 | undefined])[]): Environment =>
  Object.fromEntries(entries.flatMap(([name, value]) => (value ? [[name, value]] : [])));

const presenceOf = (settings: Environment): Settings =>
  Object.fromEntries(Object.entries(settings).map(([name, it]) => [name, typeof it === "string" ? it : "set"]));

/** AWS passes on only the headers that it is asked to. */
function withHeader(wanted: string, names: Later<string>[], site: Site): AgentSettings["requestHeaders"] {
  if (names.some((name) => typeof name === "string" && name.toLowerCase() === wanted.toLowerCase())) {
    return { allowlist: names };
  }
  if (names.length === MAX_HEADERS) site.error(`leaves no room for ${wanted}, which a harness reads. Remove one.`);
  return { allowlist: [...names, wanted] };
}

function checkAgent(agent: AgentSettings, site: Site, { gateways }: Reading): void {
  for (const key of CODE_KEYS.filter((key) => agent[key] !== undefined)) {
    site.at(key).error("applies to your own code, and this agent is a harness. Remove one of the two.");
  }
  for (const key of (["browser", "codeInterpreter"] as const).filter((key) => agent[key])) {
    site.at(key).error("is of no use to a harness, which has no tool for it. Remove it.");
  }
  if (agent.protocol !== undefined && agent.protocol !== "HTTP") {
    site.at("protocol").error("must be HTTP for a harness. Remove it.");
  }
  const { gateway } = agent;
  const linked = typeof gateway === "string" && gateways.keys.includes(gateway) && gateways.find(gateway, site);
  if (linked && linked.authorizer.type === "CUSTOM_JWT") {
    site.at("gateway").error("takes only JWTs, and a harness signs with its role. Give it a gateway with AWS_IAM.");
  }
}

function readModel(model: HarnessModel, site: Site): HarnessModel {
  if (model.provider === "openai") {
    if (model.apiBase === undefined) {
      site.at("apiBase").error("is required with provider: openai. Add a URL such as https://api.openai.com/v1.");
    }
    return model;
  }
  if (model.apiKey) site.at("apiKey").error("is not for Bedrock, which takes the agent's role. Add provider: openai.");
  const check = (name: string, nameSite: Site): string => {
    if (!BEDROCK_MODEL.pattern.test(name) || name.includes("*")) {
      nameSite.error(`must be ${BEDROCK_MODEL.expected}. For another service's model, add provider: openai.`);
    }
    return name;
  };
  return { ...model, name: model.name && site.at("name").whenKnown(model.name, check) };
}

function readPrompt(prompt: Later<string> | undefined, site: Site): Later<string> | undefined {
  if (typeof prompt !== "object") return prompt;
  return site.whenKnown(prompt, (known, knownSite) => {
    if (known.length > MAX_VARIABLE_LENGTH) {
      knownSite.error(
        `is an Output of over ${MAX_VARIABLE_LENGTH} characters, too long for a variable. Give plain text.`,
      );
    }
    return known;
  });
}

function refuseTaken(settings: Environment = {}, taken: string[], site: Site): void {
  for (const name of Object.keys(settings).filter((name) => taken.includes(name) && name !== VARIABLES.tools)) {
    site.at(name).error("is set already, by another key of this agent. Remove one of the two.");
  }
}
