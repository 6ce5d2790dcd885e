import type * as z from "zod";
import { type Need, accessKeys, valuesFor } from "../catalogue";
import type { Call } from "../tools/call";
import { requestJson } from "./http";
import { signedHeaders } from "./signature";

/** An API that takes signed actions. */
export interface Api {
  url: string;
  service: string;
  region: string;
  version: string;
  /** The settings that hold its access keys, if not the usual ones. */
  keys?: Need;
}

export interface Action {
  name: string;
  query?: Record<string, string>;
  body: object;
}

export function callAction<T>(call: Call, api: Api, action: Action, shape: z.ZodType<T>): Promise<T> {
  const [accessKey, secretKey] = valuesFor(api.keys ?? accessKeys(call.settings), call.settings) ?? [];
  if (!accessKey || !secretKey) throw new Error(`${action.name} needs VOLCENGINE_ACCESS_KEY + VOLCENGINE_SECRET_KEY.`);
  const url = new URL(api.url);
  url.search = String(new URLSearchParams({ Action: action.name, Version: api.version, ...action.query }));
  const body = JSON.stringify(action.body);
  const headers = signedHeaders(url, body, { ...api, accessKey, secretKey }, new Date());
  return requestJson(call, { url, headers, body }, shape);
}
