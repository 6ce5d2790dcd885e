import { type HarnessSpec, LAYOUT } from "../../tree/agents/harness";
import { type LocalSkill, SKILL_LIMITS } from "../../tree/agents/harness-skills";
import { zipBundle } from "../builtins/bundle";
import { supplyFilesBucket } from "../builtins/files";
import { supplySecrets } from "../builtins/secrets";
import type { Owner } from "../context";
import { faultAt } from "../fault";
import { type Content, fileContent, textContent } from "../zip/contents";
import { isCredential, isLitter } from "../zip/exclusions";
import { walk } from "../zip/walk";
import { type Artifact, zipArtifact } from "./artifact";
import { runtimeNameOf } from "./name";

const START = { language: "node", version: "22", deployedEntry: "index.js" } as const;

/** The shipped server with this agent's settings and skills, and the secret and the bucket that it needs. */
export function harnessArtifact(owner: Owner, spec: HarnessSpec): Artifact {
  const settings = textContent(JSON.stringify(spec.packed, Object.keys(spec.packed).sort()));
  const ownFiles = new Map([[LAYOUT.settingsFile, settings], ...spec.skills.flatMap(filesOf)]);
  const { configuration, grants } = zipArtifact(owner, START, zipBundle("harness", owner.context, ownFiles));
  const supplies = [
    ...(spec.secrets ? [supplySecrets(owner, spec.secrets)] : []),
    ...(spec.makesFiles ? [supplyFilesBucket(owner)] : []),
  ];
  const name = { [LAYOUT.nameVariable]: runtimeNameOf(owner) };
  return {
    configuration,
    grants: [...grants, ...supplies.flatMap((supply) => supply.grants)],
    environment: Object.assign(name, ...supplies.map(({ variables }) => variables)),
  };
}

function filesOf({ name, folder, site }: LocalSkill): [string, Content][] {
  const files = walk(folder, ({ base }) => !isCredential(base) && !isLitter(base)).map((file): [string, Content] => [
    `${LAYOUT.skillsFolder}/${name}/${file.name}`,
    { ...fileContent(file.path), executable: false },
  ]);
  const bytes = files.reduce((sum, [, { size }]) => sum + size, 0);
  if (files.length <= SKILL_LIMITS.files && bytes <= SKILL_LIMITS.bytes) return files;
  const limits = `${SKILL_LIMITS.files} files or ${SKILL_LIMITS.bytes / 1e6} MB`;
  throw faultAt(site, `the skill ${name} has more than ${limits}. Remove some.`);
}
