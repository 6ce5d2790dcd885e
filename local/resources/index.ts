import { CREDENTIAL_PROVIDER_RULES } from "./agentcore/credential-providers";
import { GATEWAY_RULES } from "./agentcore/gateway";
import { GOVERNANCE_RULES } from "./agentcore/governance";
import { MEMORY_RULES } from "./agentcore/memory";
import { RUNTIME_RULES } from "./agentcore/runtime";
import { SANDBOX_RULES } from "./agentcore/sandboxes";
import { TARGET_RULES } from "./agentcore/target";
import { REST_API_RULES } from "./api-gateway";
import { arnOf } from "./arns";
import { CloudError } from "./errors";
import { IAM_RULES } from "./iam";
import { IMAGE_RULES } from "./images";
import { KMS_RULES } from "./kms";
import { LAMBDA_RULES } from "./lambda";
import { LOG_RULES } from "./logs";
import type { Rules } from "./rules";
import { S3_RULES } from "./s3";
import { SECRET_RULES } from "./secrets";

/** The Pulumi packages whose providers the local cloud stands in for. */
export const SIMULATED_PACKAGES: string[] = ["aws", "aws-native", "docker-build"];

const BY_TYPE = new Map(
  [
    IAM_RULES,
    LAMBDA_RULES,
    LOG_RULES,
    S3_RULES,
    KMS_RULES,
    SECRET_RULES,
    IMAGE_RULES,
    GATEWAY_RULES,
    TARGET_RULES,
    RUNTIME_RULES,
    CREDENTIAL_PROVIDER_RULES,
    MEMORY_RULES,
    SANDBOX_RULES,
    GOVERNANCE_RULES,
    REST_API_RULES,
  ]
    .flat()
    .map((rules) => [rules.type, rules]),
);

/** Any other resource is recorded as it comes, with a plausible id, name and ARN. */
function recordOnly(type: string): Rules {
  const [, service = "", kind = ""] = type
    .toLowerCase()
    .replace(/\/[^:]*/, "")
    .split(":");
  return {
    type,
    identify(state, { place, entropy, logicalName }) {
      const name = state.name ?? `${logicalName}-${entropy.slice(0, 7)}`;
      return { id: `${kind}-${entropy.slice(0, 17)}`, name, arn: arnOf(place, service, `${kind}/${name}`) };
    },
  };
}

export function rulesFor(type: string): Rules {
  const [pulumiPackage = ""] = type.split(":");
  if (!SIMULATED_PACKAGES.includes(pulumiPackage)) {
    throw new CloudError(`The local cloud cannot simulate the ${pulumiPackage} provider, which ${type} needs.`);
  }
  return BY_TYPE.get(type) ?? recordOnly(type);
}
