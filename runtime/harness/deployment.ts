import { readFile } from "node:fs/promises";
import path from "node:path";
import type { Settings } from "../catalogue";
import { SETTINGS_FILE, SKILLS_FOLDER, mcpSettings } from "../catalogue/harness";
import { INTERNET, type Network } from "../network";
import { loadSettings } from "../settings";
import { type Outbound, createOutbound } from "./outbound";
import { Sessions, processStore } from "./sessions";
import { SkillLibrary } from "./skills";
import type { McpServer } from "./tools/mcp";

/** Where the server runs. */
export interface Host {
  variables: Settings;
  /** The unpacked zip. */
  folder: string;
  network?: Network;
}

/** What all requests share. No request changes its settings. */
export interface Deployment {
  settings: Settings;
  outbound: Outbound;
  mcpServers: McpServer[];
  skills: SkillLibrary;
  sessions: Sessions;
}

export async function loadDeployment({ variables, folder, network = INTERNET }: Host): Promise<Deployment> {
  const packed: Settings = JSON.parse(await readFile(path.join(folder, SETTINGS_FILE), "utf8"));
  const settings = await loadSettings({ ...packed, ...variables });
  const outbound = createOutbound(network);
  const memoryId = settings.BEDROCK_AGENTCORE_MEMORY_ID;
  const store = memoryId ? (await import("./sessions/memory.js")).memoryStore(memoryId) : processStore();
  return {
    settings,
    outbound,
    mcpServers: mcpServersIn(settings, outbound),
    skills: await SkillLibrary.open(path.join(folder, SKILLS_FOLDER), outbound),
    sessions: new Sessions(store),
  };
}

function mcpServersIn(settings: Settings, outbound: Outbound, position = 1): McpServer[] {
  const names = mcpSettings(position);
  const endpoint = settings[names.endpoint];
  if (!endpoint) return [];
  return [
    { endpoint, protocol: settings[names.protocol], apiKey: settings[names.apiKey], fetch: outbound.trusted },
    ...mcpServersIn(settings, outbound, position + 1),
  ];
}
