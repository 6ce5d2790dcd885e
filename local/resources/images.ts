import type { Place } from "../store";
import { sha256 } from "../values/hash";
import { arnOf, partitionOf } from "./arns";
import { all, matches, oneOf, size, TAGS } from "./fields";
import { type Rules, rules } from "./rules";
import { TYPES } from "./types";

export function registryOf({ account, region }: Place): string {
  return `${account}.dkr.ecr.${region}.${partitionOf(region).dnsSuffix}`;
}

const repository = rules<{ name: string }>({
  type: TYPES.repository,
  naming: { property: "name", conflict: "RepositoryAlreadyExistsException" },
  fields: {
    name: all(size(2, 256), matches(/^[a-z0-9]+((\.|__?|-+|\/)[a-z0-9]+)*$/)),
    imageTagMutability: oneOf("MUTABLE", "IMMUTABLE", "MUTABLE_WITH_EXCLUSION", "IMMUTABLE_WITH_EXCLUSION"),
    ...TAGS,
  },
  createOnly: ["encryptionConfigurations"],
  identify: ({ name }, { place }) => ({
    id: name,
    arn: arnOf(place, "ecr", `repository/${name}`),
    registryId: place.account,
    repositoryUrl: `${registryOf(place)}/${name}`,
  }),
});

/** Nothing is built or pushed, so the digest stands for the build's settings and not for the files it would read. */
const image = rules<{ tags?: string[]; context?: object; dockerfile?: object; buildArgs?: object; target?: string }>({
  type: TYPES.image,
  global: true,
  required: ["push"],
  identify: (_, { entropy }) => ({ id: entropy }),
  derive({ tags, context, dockerfile, buildArgs, target }) {
    const digest = `sha256:${sha256(JSON.stringify([tags, context, dockerfile, buildArgs, target]))}`;
    return { digest, ref: tags?.[0] ? `${tags[0]}@${digest}` : "" };
  },
});

export const IMAGE_RULES: Rules[] = [repository, image];
