import * as z from "zod";
import { MAX_SKILL_BYTES } from "../../catalogue/skills";
import { readUpTo } from "../../network/body";
import type { Call } from "../../tools/call";
import { callAction } from "../../volcengine/actions";
import { agentKitApi } from "../../volcengine/agentkit";
import type { Outbound } from "../outbound";
import { type Skill, skillFrom, unzip } from "./skill";

const HUB = "https://skills.volces.com/v1/skills/download";
const MAX_REDIRECTS = 5;

const Listing = z.object({
  Result: z.object({ Items: z.array(z.object({ SkillId: z.string(), TosPath: z.string() })).nullish() }),
});
const Link = z.object({ Result: z.object({ SignedUrl: z.string() }) });

export async function fromHub(hubPath: string, call: Call, outbound: Outbound): Promise<Skill> {
  const hub = call.settings.SKILL_HUB_DOWNLOAD_URL?.replace(/\/$/, "");
  const zip = await download(new URL(`${hub || HUB}/${hubPath}`), call, outbound, hub && new URL(hub).origin);
  return skillFrom(hubPath, unzip(zip));
}

/** All the skills of a space, or the one with the given id. */
export async function fromSpace(
  { space, skill }: { space: string; skill?: string },
  call: Call,
  outbound: Outbound,
): Promise<Skill[]> {
  const api = agentKitApi(call.settings, "skills");
  const body = { SkillSpaceId: space, InnerTags: { source: "sandbox" } };
  const { Result } = await callAction(call, api, { name: "ListSkillsBySpaceId", body }, Listing);
  const items = (Result.Items ?? []).filter(({ SkillId }) => !skill || SkillId === skill);
  if (skill && items.length === 0) throw new Error("The space has no such skill.");
  if (items.length === 0) console.warn(`Skipped the skill space ${space}: it is empty.`);
  const skills: Skill[] = [];
  for (const { SkillId, TosPath } of items) {
    const action = { name: "GenTempTosObjectDownloadUrl", body: { SkillId, SkillVersion: TosPath.split("/")[2] } };
    const link = await callAction(call, api, action, Link);
    const zip = await download(new URL(link.Result.SignedUrl), call, outbound, new URL(api.url).origin);
    skills.push(skillFrom(`${space}:${SkillId}`, unzip(zip)));
  }
  return skills;
}

/** Every hop must be public, except on the origin that the deployment named. */
async function download(start: URL, { signal }: Call, outbound: Outbound, ownOrigin?: string): Promise<Uint8Array> {
  for (let url = start, hops = 0; hops <= MAX_REDIRECTS; hops += 1) {
    const send = url.origin === ownOrigin ? outbound.trusted : outbound.public;
    const { ok, status, headers, body } = await send(url, { signal });
    if (ok) {
      const { bytes, truncated } = await readUpTo(body, MAX_SKILL_BYTES);
      if (truncated) throw new Error(`It is larger than ${MAX_SKILL_BYTES / 1e6} MB.`);
      return bytes;
    }
    await body?.cancel();
    const location = status < 400 && headers.get("location");
    if (!location) throw new Error(`Its download answered HTTP ${status}.`);
    url = new URL(location, url);
  }
  throw new Error("Its download was redirected too often.");
}
