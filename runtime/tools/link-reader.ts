import * as z from "zod";
import { volcengineArkKey } from "../volcengine/api-keys";
import { ARK_BASE } from "../volcengine/ark";
import { bearer, refusal, requestJson } from "../volcengine/http";
import type { Call } from "./call";

const Reply = z.looseObject({
  status_code: z.number(),
  data: z.object({ ark_web_data_list: z.array(z.looseObject({})).nullish() }).nullish(),
});

export async function linkReader({ url_list }: { url_list: string[] }, call: Call): Promise<object[]> {
  const request = {
    url: call.settings.TOOL_LINK_READER_URL || `${ARK_BASE}/tools/execute`,
    headers: bearer(await volcengineArkKey(call)),
    body: JSON.stringify({ action_name: "LinkReader", tool_name: "LinkReader", parameters: { url_list } }),
  };
  const reply = await requestJson(call, request, Reply);
  if (reply.status_code !== 200) throw refusal(reply);
  if (!reply.data?.ark_web_data_list?.length) throw new Error("The service read none of the links.");
  return reply.data.ark_web_data_list;
}
