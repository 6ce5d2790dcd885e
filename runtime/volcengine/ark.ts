import type * as z from "zod";
import { isBytePlus } from "../catalogue";
import type { Call } from "../tools/call";
import { arkKey } from "./api-keys";
import { bearer, requestJson } from "./http";

export const ARK_BASE = "https://ark.cn-beijing.volces.com/api/v3";
const BYTEPLUS_ARK_BASE = "https://ark.ap-southeast.bytepluses.com/api/v3";

const DEFAULT_MODELS = {
  IMAGE: { volcengine: "doubao-seedream-5-0-260128", bytePlus: "seedream-4-5-251128" },
  EDIT: { volcengine: "doubao-seededit-3-0-i2i-250628", bytePlus: "seededit-3-0-i2i-250628" },
  VIDEO: { volcengine: "doubao-seedance-2-0-260128", bytePlus: "seedance-1-5-pro-251215" },
};

export interface MediaModel {
  name: string;
  /** Posts `body`, or gets the path if there is none. */
  request<T>(call: Call, path: string, body: object | undefined, shape: z.ZodType<T>): Promise<T>;
}

/** The model that the `MODEL_<kind>_…` settings describe. */
export async function mediaModel(call: Call, kind: "IMAGE" | "EDIT" | "VIDEO", chosen?: string): Promise<MediaModel> {
  const setting = (suffix: string): string | undefined => call.settings[`MODEL_${kind}_${suffix}`];
  const bytePlus = isBytePlus(call.settings);
  const base = (setting("API_BASE") || (bytePlus ? BYTEPLUS_ARK_BASE : ARK_BASE)).replace(/\/$/, "");
  const headers = bearer(setting("API_KEY") || (await arkKey(call)));
  return {
    name: chosen || setting("NAME") || DEFAULT_MODELS[kind][bytePlus ? "bytePlus" : "volcengine"],
    request: (step, path, body, shape) =>
      requestJson(step, { url: base + path, headers, body: body && JSON.stringify(body) }, shape),
  };
}
