import { existsSync } from "node:fs";
import { readFile, readdir } from "node:fs/promises";
import path from "node:path";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { splitNames } from "../../catalogue";
import { MAX_SKILL_REFERENCES, namesSpace, parseSkillReference } from "../../catalogue/skills";
import { messageOf } from "../../errors";
import { type Call, within } from "../../tools/call";
import type { Outbound } from "../outbound";
import { type Skill, skillFrom } from "./skill";

const DOWNLOAD_MS = 60_000;
/** Each download may hold 20 MB, and as much again unpacked. */
const DOWNLOADS_AT_ONCE = 8;

/** The deployment's own skills, and those that it has downloaded lately. */
export class SkillLibrary {
  private readonly downloads = new LRUCache<string, Skill[]>({
    ttl: 5 * 60_000,
    max: 200,
    maxSize: 200_000_000,
    sizeCalculation: (skills) =>
      skills.flatMap(({ files }) => [...files.values()]).reduce((size, file) => size + file.length, 1),
  });

  private constructor(
    private readonly local: Skill[],
    private readonly outbound: Outbound,
  ) {}

  static async open(folder: string, outbound: Outbound): Promise<SkillLibrary> {
    const names = existsSync(folder) ? await readdir(folder) : [];
    return new SkillLibrary(await Promise.all(names.map((name) => readFolder(path.join(folder, name)))), outbound);
  }

  /** The local skills, and those in a comma-separated list of references. */
  async load(list: string, call: Call): Promise<Skill[]> {
    const references = splitNames(list);
    if (references.length > MAX_SKILL_REFERENCES) throw new Error(`There are over ${MAX_SKILL_REFERENCES} skills.`);
    const inTurn = pLimit(DOWNLOADS_AT_ONCE);
    const found = await Promise.all(references.map((reference) => inTurn(() => this.find(reference, call))));
    const byName = new Map<string, Skill>();
    for (const skill of [...this.local, ...found.flat()]) {
      const { source = skill.source } = byName.get(skill.name) ?? {};
      if (source !== skill.source)
        throw new Error(`Two skills are named ${skill.name}: ${source} and ${skill.source}.`);
      byName.set(skill.name, skill);
    }
    return [...byName.values()];
  }

  /** A hub's skill that cannot be had is skipped. A space's fails the run. */
  private async find(reference: string, call: Call): Promise<Skill[]> {
    try {
      return this.downloads.get(reference) ?? (await this.download(reference, within(call, DOWNLOAD_MS)));
    } catch (cause) {
      if (namesSpace(reference)) throw new Error(`The skills of ${reference} could not be loaded`, { cause });
      console.warn(`Skipped the skill ${JSON.stringify(reference)}: ${messageOf(cause)}`);
      return [];
    }
  }

  private async download(reference: string, call: Call): Promise<Skill[]> {
    const parsed = parseSkillReference(reference);
    if (!parsed) throw new Error("It is not a hub's path, ss-<id> or ss-<id>:s-<id>.");
    const { fromHub, fromSpace } = await import("./downloads.js");
    const skills =
      "hubPath" in parsed
        ? [await fromHub(parsed.hubPath, call, this.outbound)]
        : await fromSpace(parsed, call, this.outbound);
    this.downloads.set(reference, skills);
    return skills;
  }
}

async function readFolder(folder: string): Promise<Skill> {
  const files: [string, Uint8Array][] = [];
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    const file = path.join(entry.parentPath, entry.name);
    if (entry.isFile()) files.push([path.relative(folder, file).replaceAll(path.sep, "/"), await readFile(file)]);
  }
  return skillFrom("the deployment's folder", files);
}
