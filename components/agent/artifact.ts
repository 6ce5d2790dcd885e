import type { bedrock } from "@pulumi/aws/types/input";
import type { Input } from "@pulumi/pulumi";
import type { AgentSpec } from "../../tree/agents";
import type { Start } from "../../tree/agents/ready-zip";
import type { Environment } from "../../tree/environment";
import { type Later, gather, whenKnown } from "../../tree/later";
import { type Zip, readyZip, uploadZip, zipSource } from "../code";
import type { Owner } from "../context";
import { s3Arn } from "../iam/arns";
import { type Resource, type Statement, allow } from "../iam/statements";
import { inputs } from "../inputs";
import { partitionOf } from "../scope";
import type * as harnesses from "./harness";
import type * as images from "./image";

/** What a runtime runs, with what its role needs to fetch it. */
export interface Artifact {
  configuration: bedrock.AgentcoreAgentRuntimeAgentRuntimeArtifact;
  grants: Statement[];
  /** How shipped code finds the resources that were made for it. */
  environment?: Environment;
}

export function createArtifact(owner: Owner, { artifact, site, tags }: AgentSpec): Artifact {
  switch (artifact.kind) {
    case "source":
      return zipArtifact(owner, artifact.code, zipSource(owner, artifact.code, site));
    case "harness":
      // eslint-disable-next-line @typescript-eslint/no-require-imports -- Few agents are harnesses.
      return (require("./harness") as typeof harnesses).harnessArtifact(owner, artifact);
    case "zip":
      return zipArtifact(owner, artifact.start, readyZip(artifact.file));
    case "s3": {
      const { bucket, key, versionId } = artifact.object;
      const location = whenKnown(gather({ bucket, key }), (known) => `${known.bucket}/${known.key}`);
      return {
        configuration: codeConfiguration(artifact.start, inputs({ bucket, prefix: key, versionId })),
        grants: [allow(["s3:GetObject", "s3:GetObjectVersion"], [s3Arn(location, owner.context)])],
      };
    }
    case "image":
      return imageArtifact(inputs(artifact.uri), repositoryArn(artifact.uri));
    case "build": {
      // eslint-disable-next-line @typescript-eslint/no-require-imports -- Only images need docker-build.
      const { buildImage } = require("./image") as typeof images;
      const built = buildImage(owner, artifact.build, tags);
      return imageArtifact(built.uri, built.repositoryArn);
    }
  }
}

/** Earlier zips stay until the bucket goes, because an endpoint may be pinned to the version that runs one. */
export function zipArtifact(owner: Owner, start: Start, zip: Promise<Zip>): Artifact {
  const { bucket, key, folderArn } = uploadZip(owner, zip, { retainOnDelete: true });
  return {
    configuration: codeConfiguration(start, { bucket, prefix: key }),
    grants: [allow(["s3:GetObject"], [folderArn])],
  };
}

function codeConfiguration(
  { language, version, deployedEntry }: Start,
  s3: bedrock.AgentcoreAgentRuntimeAgentRuntimeArtifactCodeConfigurationCodeS3,
): Artifact["configuration"] {
  const runtime = `${language}_${version}`.toUpperCase().replace(".", "_");
  return { codeConfiguration: { code: { s3 }, entryPoints: [deployedEntry], runtime } };
}

function imageArtifact(containerUri: Input<string>, repository: Resource): Artifact {
  const pull = ["ecr:BatchGetImage", "ecr:GetDownloadUrlForLayer"];
  return {
    configuration: { containerConfiguration: { containerUri } },
    grants: [allow(pull, [repository]), allow(["ecr:GetAuthorizationToken"], ["*"])],
  };
}

function repositoryArn(uri: Later<string>): Resource {
  return whenKnown(uri, (known) => {
    const [, account, region = "", repository] = /^(\d+)\.dkr\.ecr\.([^.]+)\.[^/]+\/([^:@]+)/.exec(known) ?? [];
    return `arn:${partitionOf(region)}:ecr:${region}:${account}:repository/${repository}`;
  });
}
