import { type AgentSpec, readAgent } from "./agents";
import { type CredentialSpec, readCredential } from "./credentials";
import { type FunctionSpec, readFunction } from "./functions";
import { type GatewaySpec, readGateway } from "./gateways";
import type { Ai } from "./generated/types";
import type { Later } from "./later";
import { type MemorySpec, readMemory } from "./memory";
import { type BrowserSpec, type CodeInterpreterSpec, readBrowser, readCodeInterpreter } from "./sandboxes";
import { Section } from "./section";
import type { Site } from "./site";
import { type ToolSpec, readTool } from "./tools";

export type Tags = Record<string, Later<string>>;

/** What holds for every resource of a component. */
export type Settings = Pick<Ai, "tags" | "kmsKey" | "permissionsBoundary">;

export const DEFAULT_GATEWAY = "default";

const MAX_TAGS = 50;

/** A tree that is being read. Each entry's reader finds the entries that it refers to here. */
export class Reading {
  readonly settings: Settings;
  readonly functions: Section<FunctionSpec>;
  readonly credentials: Section<CredentialSpec>;
  readonly tools: Section<ToolSpec>;
  readonly gateways: Section<GatewaySpec>;
  readonly agents: Section<AgentSpec>;
  readonly memory: Section<MemorySpec>;
  readonly browsers: Section<BrowserSpec>;
  readonly codeInterpreters: Section<CodeInterpreterSpec>;
  /** No gateway is declared, so the default one serves every tool to every agent. */
  readonly hasDefaultGateway: boolean;
  /** The keys of agents that are tools. The default gateway serves them, so they do not get it. */
  readonly toolAgents: ReadonlySet<string>;
  /** Names that must be unique, with the site that took each. */
  private readonly claims = new Map<string, Site>();

  constructor(tree: Ai, site: Site) {
    this.settings = { tags: tree.tags, kmsKey: tree.kmsKey, permissionsBoundary: tree.permissionsBoundary };
    const section = <Entry, Spec>(
      name: string,
      entries: Record<string, Entry> | undefined,
      read: (entry: Entry, key: string, site: Site, reading: Reading) => Spec | undefined,
    ): Section<Spec> =>
      Section.of(site.at(name), entries, (entry, key, entrySite) => read(entry, key, entrySite, this));

    this.toolAgents = new Set(Object.values(tree.tools ?? {}).flatMap((tool) => tool?.agent ?? []));
    const toolKeys = Object.keys(tree.tools ?? {});
    this.hasDefaultGateway = toolKeys.length > 0 && Object.keys(tree.gateways ?? {}).length === 0;
    const gateways = this.hasDefaultGateway ? { [DEFAULT_GATEWAY]: { tools: toolKeys } } : tree.gateways;
    this.functions = section("functions", tree.functions, readFunction);
    this.credentials = section("credentials", tree.credentials, readCredential);
    this.tools = section("tools", tree.tools, readTool);
    this.gateways = section("gateways", gateways, readGateway);
    this.agents = section("agents", tree.agents, readAgent);
    this.memory = section("memory", tree.memory, readMemory);
    this.browsers = section("browsers", tree.browsers, readBrowser);
    this.codeInterpreters = section("codeInterpreters", tree.codeInterpreters, readCodeInterpreter);
  }

  /** The stack-wide tags with an entry's own on top. */
  tagsOf(own: Tags | undefined, site: Site): Tags | undefined {
    const tags = { ...this.settings.tags, ...own };
    const count = Object.keys(tags).length;
    if (count > MAX_TAGS)
      site.at("tags").error(`with the stack-wide tags these are ${count}; AWS takes ${MAX_TAGS}. Remove some.`);
    return count > 0 ? tags : undefined;
  }

  /** Takes a name, such as `the target name "prices"`, and refuses it if another site has. */
  claim(name: string, site: Site): void {
    const holder = this.claims.get(name);
    if (holder) site.error(`gets ${name}, and so does ${holder.problem("error", "").path}. Rename one of them.`);
    else this.claims.set(name, site);
  }
}
