import { isUtf8 } from "node:buffer";
import path from "node:path";
import { type ToolSet, tool } from "ai";
import * as z from "zod";
import type { Skill } from "./skill";

const MAX_RESOURCE_BYTES = 200_000;

const summaryOf = ({ name, description }: Skill): object => ({ name, description });

/** What the system prompt says of the skills. */
export function describeSkills(skills: Skill[]): string {
  if (skills.length === 0) return "";
  const advice = "You have these skills. Before a task that one of them describes, call load_skill and follow it.";
  return [advice, ...skills.map((skill) => JSON.stringify(summaryOf(skill)))].join("\n");
}

export function skillTools(skills: Skill[]): ToolSet {
  if (skills.length === 0) return {};
  const withSkill = (name: string, use: (skill: Skill) => object): object => {
    const skill = skills.find((candidate) => candidate.name === name);
    return skill ? use(skill) : { error: `There is no skill named ${name}.`, error_code: "SKILL_NOT_FOUND" };
  };
  return {
    list_skills: tool({
      description: "Lists the skills, with what each is for.",
      inputSchema: z.object({}),
      execute: () => ({ result: skills.map(summaryOf) }),
    }),
    load_skill: tool({
      description: "Returns a skill's instructions and the paths of its files.",
      inputSchema: z.object({ name: z.string() }),
      execute: ({ name }) =>
        withSkill(name, ({ instructions, frontmatter, files }) => ({
          skill_name: name,
          instructions,
          frontmatter,
          files: [...files.keys()].sort(),
        })),
    }),
    load_skill_resource: tool({
      description: "Returns a text file of a skill, such as references/prices.md. Scripts can be read but not run.",
      inputSchema: z.object({ skill_name: z.string(), path: z.string() }),
      execute: (input) => withSkill(input.skill_name, (skill) => resourceOf(skill, input.path)),
    }),
  };
}

function resourceOf({ name, files }: Skill, file: string): object {
  const bytes = files.get(path.posix.normalize(file));
  if (!bytes) return { error: `The skill has no file ${file}.`, error_code: "RESOURCE_NOT_FOUND" };
  if (bytes.length > MAX_RESOURCE_BYTES || !isUtf8(bytes)) {
    return {
      error: `${file} is not text of up to ${MAX_RESOURCE_BYTES / 1000} KB.`,
      error_code: "RESOURCE_UNREADABLE",
    };
  }
  return { skill_name: name, path: file, content: new TextDecoder().decode(bytes) };
}
