import * as z from "zod";
import { VOLCENGINE_KEYS, isBytePlus } from "../catalogue";
import type { Call } from "../tools/call";
import { type Api, callAction } from "./actions";

const PAGE_SIZE = 10;

function openApi({ settings }: Call, service: string, version: string, bytePlus = false): Api {
  const url = settings.VOLCENGINE_OPENAPI_URL || `https://open.${bytePlus ? "byteplusapi" : "volcengineapi"}.com`;
  return {
    url,
    service,
    version,
    ...(bytePlus ? { region: "ap-southeast-1" } : { region: "cn-beijing", keys: VOLCENGINE_KEYS }),
  };
}

function noKey(setting: string): never {
  throw new Error(`The account has no such API key. Create one, or set ${setting}.`);
}

const ArkKeys = z.object({
  Result: z.object({
    Items: z.array(z.object({ Id: z.union([z.number(), z.string()]), Name: z.string().optional() })).nullish(),
  }),
});
const ArkKey = z.object({ Result: z.object({ ApiKey: z.string() }) });

/** The key of Ark that is set, or else the account's first, or the one that `MODEL_AGENT_API_KEY_NAME` names. */
export async function arkKey(call: Call): Promise<string> {
  const { MODEL_AGENT_API_KEY: key, MODEL_AGENT_API_KEY_NAME: name } = call.settings;
  return key || lookUpArkKey(call, isBytePlus(call.settings), name);
}

/** Under BytePlus the settings describe BytePlus's Ark, whose key must not go to Volcengine's. */
export function volcengineArkKey(call: Call): Promise<string> {
  return isBytePlus(call.settings) ? lookUpArkKey(call, false) : arkKey(call);
}

async function lookUpArkKey(call: Call, bytePlus: boolean, name?: string): Promise<string> {
  const api = openApi(call, "ark", "2024-01-01", bytePlus);
  const body = { ProjectName: "default", Filter: { AllowAll: true } };
  for (let page = 1; ; page++) {
    const query = { PageNumber: String(page), PageSize: String(PAGE_SIZE) };
    const items = (await callAction(call, api, { name: "ListApiKeys", query, body }, ArkKeys)).Result.Items ?? [];
    const Id = items.find((item) => !name || item.Name === name)?.Id;
    if (Id !== undefined)
      return (await callAction(call, api, { name: "GetRawApiKey", body: { Id } }, ArkKey)).Result.ApiKey;
    if (items.length < PAGE_SIZE) noKey("MODEL_AGENT_API_KEY");
  }
}

const SearchKeys = z.object({
  Result: z.object({ api_key_vos: z.array(z.object({ api_key: z.string() })).nullish() }),
});

export async function vesearchKey(call: Call): Promise<string> {
  if (call.settings.TOOL_VESEARCH_API_KEY) return call.settings.TOOL_VESEARCH_API_KEY;
  const action = { name: "ListAPIKeys", body: { biz_scene: "search_agent", page: 1, rows: PAGE_SIZE } };
  const { Result } = await callAction(call, openApi(call, "content_customization", "2025-01-01"), action, SearchKeys);
  return Result.api_key_vos?.[0]?.api_key ?? noKey("TOOL_VESEARCH_API_KEY");
}

const SpeechKeys = z.object({ Result: z.object({ APIKeys: z.array(z.object({ APIKey: z.string() })).nullish() }) });

export async function speechKey(call: Call): Promise<string> {
  if (call.settings.TOOL_VESPEECH_API_KEY) return call.settings.TOOL_VESPEECH_API_KEY;
  const action = { name: "ListAPIKeys", body: { ProjectName: "default", OnlyAvailable: true } };
  const { Result } = await callAction(call, openApi(call, "speech_saas_prod", "2025-05-20"), action, SpeechKeys);
  return Result.APIKeys?.[0]?.APIKey ?? noKey("TOOL_VESPEECH_API_KEY");
}
