import type { bedrock } from "@pulumi/aws/types/input";
import type { AgentSpec } from "../../tree/agents";
import { type Later, whenKnown } from "../../tree/later";
import type { SourceCode } from "../../tree/source-code";
import { type Zip, uploadZip, zipSource } from "../code";
import type { Owner } from "../context";
import { type Resource, type Statement, allow } from "../iam/statements";
import { inputs } from "../inputs";
import { partitionOf } from "../scope";

/** What a runtime runs, with what its role needs to fetch it. */
export interface Artifact {
  configuration: bedrock.AgentcoreAgentRuntimeAgentRuntimeArtifact;
  grants: Statement[];
}

export function createArtifact(owner: Owner, { artifact, site }: AgentSpec): Artifact {
  if (artifact.kind === "source") return zipArtifact(owner, artifact.code, zipSource(owner, artifact.code, site));
  const pull = ["ecr:BatchGetImage", "ecr:GetDownloadUrlForLayer"];
  return {
    configuration: { containerConfiguration: { containerUri: inputs(artifact.uri) } },
    grants: [allow(pull, [repositoryArn(artifact.uri)]), allow(["ecr:GetAuthorizationToken"], ["*"])],
  };
}

export function zipArtifact(
  owner: Owner,
  code: Pick<SourceCode, "language" | "version" | "deployedEntry">,
  zip: Promise<Zip>,
): Artifact {
  const { bucket, key, arn } = uploadZip(owner, zip);
  const runtime = `${code.language}_${code.version}`.toUpperCase().replace(".", "_");
  return {
    configuration: {
      codeConfiguration: { code: { s3: { bucket, prefix: key } }, entryPoints: [code.deployedEntry], runtime },
    },
    grants: [allow(["s3:GetObject"], [arn])],
  };
}

function repositoryArn(uri: Later<string>): Resource {
  return whenKnown(uri, (known) => {
    const [, account, region = "", repository] = /^(\d+)\.dkr\.ecr\.([^.]+)\.[^/]+\/([^:@]+)/.exec(known) ?? [];
    return `arn:${partitionOf(region)}:ecr:${region}:${account}:repository/${repository}`;
  });
}
