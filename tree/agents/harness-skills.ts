import fs from "node:fs";
import path from "node:path";
import { type Settings, accessKeys, describeNeed, valuesFor } from "../../runtime/catalogue";
import {
  MANIFEST_NAMES,
  MAX_SKILL_BYTES,
  MAX_SKILL_FILES,
  MAX_SKILL_REFERENCES,
  namesSpace,
  parseManifest,
  parseSkillReference,
} from "../../runtime/catalogue/skills";
import { readText } from "../document";
import { UNKNOWN_ENTRIES } from "../later";
import type { Site } from "../site";
import { quote } from "../suggest";

export interface LocalSkill {
  name: string;
  folder: string;
  site: Site;
}

export const SKILL_LIMITS: { files: number; bytes: number } = { files: MAX_SKILL_FILES, bytes: MAX_SKILL_BYTES };

/** Parts the skills into folders, which go into the zip, and references, which the server downloads. */
export function readSkills(
  written: string | string[],
  settings: Settings,
  site: Site,
): { local: LocalSkill[]; references: string[] } {
  const local: LocalSkill[] = [];
  const references = new Set<string>();
  const isList = Array.isArray(written);
  (isList ? written : written.split(",")).forEach((item, index) => {
    const entry = item.trim();
    const here = isList ? site.at(index) : site;
    if (!entry) return;
    if (!isFolder(entry, site)) return checkReference(entry, settings, here) && references.add(entry);
    const skill = readFolder(entry, here);
    const namesake = local.find(({ name }) => name === skill?.name);
    if (skill && !namesake) local.push(skill);
    if (namesake && namesake.folder !== skill?.folder) {
      here.error(`${entry} has the name ${quote(namesake.name)}, as an earlier skill does. Rename one of them.`);
    }
  });
  if (references.size > MAX_SKILL_REFERENCES) {
    site.error(`names ${references.size} skills to download; ${MAX_SKILL_REFERENCES} is the most. Remove some.`);
  }
  return { local, references: [...references] };
}

const isFolder = (entry: string, site: Site): boolean =>
  entry.startsWith(".") || path.isAbsolute(entry) || fs.existsSync(site.resolve(entry));

function checkReference(entry: string, settings: Settings, site: Site): true | undefined {
  if (!parseSkillReference(entry)) {
    return site.error(
      `${quote(entry)} is not a skill. Write ./folder, clawhub/owner/skill, ss-<id> or ss-<id>:s-<id>.`,
    );
  }
  const keys = accessKeys(settings);
  if (!namesSpace(entry) || valuesFor(keys, settings) || settings[UNKNOWN_ENTRIES]) return true;
  return site.error(`a skill space needs ${describeNeed(keys)}. Add them to secrets.`);
}

function readFolder(entry: string, site: Site): LocalSkill | undefined {
  const folder = site.resolve(entry);
  const manifest = MANIFEST_NAMES.find((name) => fs.existsSync(path.join(folder, name)));
  if (!manifest)
    return site.error(`${entry} is not a folder with a SKILL.md. Paths are relative to the tree's folder.`);
  const file = `${entry.replace(/\/$/, "")}/${manifest}`;
  // `site.readText` would count it among the tree's files, which other entries' zips leave out.
  const text = site.attempt(file, () => readText(path.join(folder, manifest)));
  try {
    return text === undefined ? undefined : { name: parseManifest(text).name, folder, site };
  } catch (error) {
    return site.error(`${file} ${(error as Error).message}`);
  }
}
