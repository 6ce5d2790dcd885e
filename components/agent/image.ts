import fs from "node:fs";
import path from "node:path";
import { getAuthorizationTokenOutput } from "@pulumi/aws/ecr/getAuthorizationToken";
import { Repository } from "@pulumi/aws/ecr/repository";
import { Image, type NetworkMode } from "@pulumi/docker-build";
import * as pulumi from "@pulumi/pulumi";
import type { BuildSpec } from "../../tree/agents/image";
import type { Tags } from "../../tree/reading";
import { OUTPUT_FOLDER, portablePath } from "../code";
import type { Owner } from "../context";
import { answered, inputs, unlessEmpty } from "../inputs";
import { dashed } from "../names";
import { type ScopedArn, ownArn } from "../scope";
import { prepareOutputFolder } from "../zip/output-folder";
import { ignoreFileOf } from "./ignore-file";

/** Builds an agent's image and pushes it to a repository of its own. The URI holds its digest. */
export function buildImage(
  owner: Owner,
  build: BuildSpec,
  tags: Tags | undefined,
): { uri: pulumi.Output<string>; repositoryArn: ScopedArn } {
  const name = path.posix.join(build.repository ?? "", owner.physicalName(dashed(64)));
  const { repositoryUrl } = new Repository(
    owner.name,
    {
      name,
      forceDelete: true,
      imageTagMutability: "MUTABLE",
      imageScanningConfiguration: { scanOnPush: true },
      tags: inputs(tags),
    },
    owner.options(),
  );
  const token = owner.context.once("ECR token", () =>
    getAuthorizationTokenOutput({}, { parent: owner.context.root.parent }),
  );
  const image = new Image(
    owner.name,
    {
      context: { location: portablePath(build.root) },
      dockerfile: { location: portablePath(writeDockerfile(owner, build)) },
      platforms: ["linux/arm64"],
      tags: [pulumi.interpolate`${repositoryUrl}:latest`],
      push: true,
      buildOnPreview: false,
      // The password is new on every run. The provider leaves it out of its diff.
      registries: [
        {
          address: repositoryUrl,
          username: pulumi.unsecret(answered(token.userName)),
          password: pulumi.secret(answered(token.password)),
        },
      ],
      buildArgs: inputs(unlessEmpty(build.buildArgs)),
      labels: unlessEmpty(build.labels),
      cacheFrom: unlessEmpty(build.cacheFrom.map((raw) => (raw.includes("=") ? { raw } : { registry: { ref: raw } }))),
      ssh: unlessEmpty(build.ssh.map((it) => it.split(/[=,]/)).map(([id = "", ...paths]) => ({ id, paths }))),
      target: build.target,
      network: build.network as NetworkMode | undefined,
      noCache: build.noCache,
      pull: build.pull,
    },
    // Images go with their repository. Deleting one would use the stored password, which has expired by then.
    owner.options({ retainOnDelete: true, additionalSecretOutputs: ["registries"] }),
  );
  // A preview builds nothing, so it may have no digest.
  const uri = pulumi
    .all([repositoryUrl, pulumi.unsecret(image.digest)])
    .apply(([url, digest]) => (digest ? `${url}@${digest}` : `${url}:latest`));
  return { uri, repositoryArn: ownArn("ecr", `repository/${name}`) };
}

/**
 * Docker prefers an ignore file that is named after the Dockerfile. So a copy of the Dockerfile can have one that also
 * keeps secrets and Pulumi's files out of the context, and the user's own files stay as they are.
 */
function writeDockerfile(owner: Owner, build: BuildSpec): string {
  const file = path.resolve(OUTPUT_FOLDER, "images", owner.physicalName(dashed(64)), "Dockerfile");
  prepareOutputFolder(path.resolve(OUTPUT_FOLDER));
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, build.dockerfile);
  fs.writeFileSync(`${file}.dockerignore`, ignoreFileOf(build));
  return file;
}
