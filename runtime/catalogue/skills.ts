import * as yaml from "js-yaml";

export type SkillReference = { hubPath: string } | { space: string; skill?: string };

export interface SkillManifest {
  name: string;
  description: string;
  instructions: string;
  frontmatter: Record<string, unknown>;
}

export const MANIFEST_NAMES: readonly string[] = ["SKILL.md", "skill.md"];
export const MAX_SKILL_REFERENCES = 50;
export const MAX_SKILL_FILES = 1000;
export const MAX_SKILL_BYTES = 20_000_000;

const SPACE = /^(?:space:)?(ss-[A-Za-z0-9]+)(?::(s-[A-Za-z0-9]+))?$/;
/** No part starts with a dot, so the path stays below the hub's URL. */
const HUB_PATH = /^[\w@][\w.@-]*(\/[\w@][\w.@-]*)*$/;

export const namesSpace = (reference: string): boolean => /^(space:|ss-)/.test(reference);

export function parseSkillReference(reference: string): SkillReference | undefined {
  if (!namesSpace(reference)) return HUB_PATH.test(reference) ? { hubPath: reference } : undefined;
  const [, space, skill] = SPACE.exec(reference) ?? [];
  return space ? { space, skill } : undefined;
}

/** Reads a `SKILL.md`. What it throws continues a sentence that starts with the file's name. */
export function parseManifest(text: string): SkillManifest {
  const [head, matter] = /^---[ \t]*\r?\n(.*?)\n---[ \t]*(?:\r?\n|$)/s.exec(text) ?? [];
  if (!head || !matter) throw new Error("must start with a name and a description between two lines of ---.");
  const frontmatter = parseFrontmatter(matter);
  const { name, description } = frontmatter;
  if (typeof name !== "string" || name.length > 64 || !/^[a-z0-9]+(-[a-z0-9]+)*$/.test(name)) {
    throw new Error("needs a name of up to 64 lower-case letters, digits and hyphens, such as refund-policy.");
  }
  if (typeof description !== "string" || !description.trim() || description.length > 1024) {
    throw new Error("needs a description of 1 to 1024 characters.");
  }
  return { name, description: description.trim(), instructions: text.slice(head.length).trim(), frontmatter };
}

function parseFrontmatter(text: string): Record<string, unknown> {
  try {
    // A few nested aliases would expand to gigabytes when the front matter is sent to the model.
    return Object(yaml.load(text, { schema: yaml.CORE_SCHEMA, maxAliases: 10 }));
  } catch (error) {
    if (!(error instanceof yaml.YAMLException)) throw error;
    // eslint-disable-next-line preserve-caught-error -- Its message quotes the file.
    throw new Error(`has front matter that is not valid YAML: ${error.reason}.`);
  }
}
