import * as z from "zod";
import { SEARCH_KEYS, isBytePlus } from "../catalogue";
import { messageOf, redact } from "../errors";
import { callAction } from "../volcengine/actions";
import { vesearchKey } from "../volcengine/api-keys";
import { bearer, requestJson } from "../volcengine/http";
import type { Call } from "./call";

const RESULTS = 5;

const Summaries = z
  .object({ Result: z.object({ WebResults: z.array(z.object({ Summary: z.string() })).nullable() }) })
  .transform(({ Result }) => (Result.WebResults ?? []).map(({ Summary }) => Summary.trim()));

function searchVolcengine(query: string, call: Call): Promise<string[]> {
  const api = {
    url: call.settings.TOOL_WEB_SEARCH_URL || "https://mercury.volcengineapi.com",
    service: "volc_torchlight_api",
    region: "cn-beijing",
    version: "2025-01-01",
    keys: SEARCH_KEYS,
  };
  const body = { Query: query, SearchType: "web", Count: RESULTS, NeedSummary: true };
  return callAction(call, api, { name: "WebSearch", body }, Summaries);
}

function searchBytePlus(query: string, call: Call): Promise<string[]> {
  const { BYTEPLUS_WEB_SEARCH_URL, BYTEPLUS_WEB_SEARCH_API_KEY = "" } = call.settings;
  const url = BYTEPLUS_WEB_SEARCH_URL || "https://torchlight.byteintlapi.com/search_api/web_search";
  const body = JSON.stringify({ Query: query, Count: RESULTS });
  return requestJson(call, { url, headers: bearer(BYTEPLUS_WEB_SEARCH_API_KEY), body }, Summaries);
}

export function webSearch({ query }: { query: string }, call: Call): Promise<string[]> {
  return isBytePlus(call.settings) ? searchBytePlus(query, call) : searchVolcengine(query, call);
}

/** A query that fails has `{error}` in place of its summaries. The call fails when all do. */
export async function parallelWebSearch({ queries }: { queries: string[] }, call: Call): Promise<object> {
  const failures: unknown[] = [];
  const answers = await Promise.all(
    [...new Set(queries)].map(async (query) => [
      query,
      await searchVolcengine(query, call).catch((error: unknown) => {
        failures.push(error);
        return { error: redact(messageOf(error), call.settings) };
      }),
    ]),
  );
  if (failures.length === answers.length) throw failures[0];
  return Object.fromEntries(answers);
}

const Choice = z.object({ message: z.object({ content: z.string().min(1) }) });
const Completion = z.object({ choices: z.tuple([Choice], z.unknown()) });

export async function vesearch({ query }: { query: string }, call: Call): Promise<string> {
  const { TOOL_VESEARCH_URL, TOOL_VESEARCH_ENDPOINT } = call.settings;
  const request = {
    url: TOOL_VESEARCH_URL || "https://open.feedcoopapi.com/agent_api/agent/chat/completion",
    headers: bearer(await vesearchKey(call)),
    body: JSON.stringify({ bot_id: TOOL_VESEARCH_ENDPOINT, messages: [{ role: "user", content: query }] }),
  };
  return (await requestJson(call, request, Completion)).choices[0].message.content;
}
