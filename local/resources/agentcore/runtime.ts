import { isDeepStrictEqual } from "node:util";
import type { Properties } from "../../store";
import { arnOf, ROLE_ARN } from "../arns";
import { invalid, refuse } from "../errors";
import { all, between, exactlyOne, type Fields, has, keys, matches, oneOf, size, under } from "../fields";
import { parentOf, permits, siblingsOf } from "../references";
import { type Context, type Rules, rules } from "../rules";
import { objectToRead } from "../s3";
import { TYPES } from "../types";
import {
  agentcoreArn,
  idOf,
  JWT_AUTHORIZER,
  NAME,
  networkFields,
  roleValidationFailed,
  TAGS,
  verifyRole,
  workloadIdentityDetails,
} from "./common";

interface Runtime {
  agentRuntimeName: string;
  agentRuntimeArn: string;
  agentRuntimeVersion: string;
  roleArn: string;
  environmentVariables?: Record<string, string>;
  lifecycleConfigurations?: { idleRuntimeSessionTimeout: number; maxLifetime: number }[];
  agentRuntimeArtifact: {
    containerConfiguration?: { containerUri: string };
    codeConfiguration?: { runtime: string; entryPoints: string[]; code: { s3: { bucket: string; prefix: string } } };
  };
}

const MAX_ENVIRONMENT_BYTES = 4000;
const MAX_ENDPOINTS = 10;
const IMAGE_URI = /^(\d{12})\.dkr\.ecr\.([a-z0-9-]+)\.amazonaws\.com(?:\.cn)?\/([a-z0-9._/-]+)[:@]\S+$/;

const ENVIRONMENT: Fields = {
  environmentVariables: all(size(0, 50), keys(matches(/^[a-zA-Z_]\w*$/))),
  "environmentVariables.*": size(0, 2048),
};

const cannotPull = (uri: string): string =>
  `Access denied while validating ECR URI '${uri}'. The execution role requires permissions for ecr:GetAuthorizationToken, ecr:BatchGetImage, and ecr:GetDownloadUrlForLayer operations.`;

function verifyImage(uri: string, roleArn: string, context: Context): void {
  const [, account = "", region = "", name] = IMAGE_URI.exec(uri) ?? [];
  const repository = arnOf({ ...context.place, account, region }, "ecr", `repository/${name}`);
  const mayPull =
    permits(context, roleArn, "ecr:GetAuthorizationToken", "*") &&
    permits(context, roleArn, "ecr:BatchGetImage", repository) &&
    permits(context, roleArn, "ecr:GetDownloadUrlForLayer", repository);
  if (!mayPull) invalid(cannotPull(uri));
}

function verifyArtifact({ agentRuntimeArtifact, roleArn }: Runtime, context: Context): void {
  const { containerConfiguration: container, codeConfiguration: zip } = agentRuntimeArtifact;
  if (container) verifyImage(container.containerUri, roleArn, context);
  if (!zip) return;
  const extension = zip.runtime.startsWith("NODE") ? ".js" : ".py";
  if (!zip.entryPoints.at(-1)?.endsWith(extension)) invalid(`A ${zip.runtime} entry point must end in ${extension}.`);
  objectToRead(context, zip.code.s3.bucket, zip.code.s3.prefix);
}

const isImage = ({ agentRuntimeArtifact }: Runtime): boolean => Boolean(agentRuntimeArtifact.containerConfiguration);

/** Tags are set by a call of their own, which makes no version. */
function versionOf(state: Runtime, previous?: Runtime): string {
  if (!previous) return "1";
  const versioned = (runtime: Runtime): Properties => ({ ...runtime, tags: null, timeouts: null });
  const same = isDeepStrictEqual(versioned(state), versioned(previous));
  return String(Number(previous.agentRuntimeVersion) + (same ? 0 : 1));
}

const runtime = rules<Runtime>({
  type: TYPES.runtime,
  naming: { property: "agentRuntimeName", conflict: "ConflictException" },
  required: ["agentRuntimeArtifact", "networkConfiguration", "roleArn"],
  fields: {
    agentRuntimeName: NAME,
    description: size(1, 1200),
    roleArn: ROLE_ARN,
    agentRuntimeArtifact: exactlyOne("codeConfiguration", "containerConfiguration"),
    ...under("agentRuntimeArtifact", {
      "containerConfiguration.containerUri": matches(IMAGE_URI),
      codeConfiguration: has("code", "entryPoints", "runtime"),
      "codeConfiguration.code": has("s3"),
      "codeConfiguration.entryPoints": size(1, 2),
      "codeConfiguration.runtime": matches(/^(PYTHON_3_1[0-4]|NODE_22)$/),
    }),
    "protocolConfiguration.serverProtocol": oneOf("HTTP", "MCP", "A2A", "AGUI"),
    "lifecycleConfigurations.*": has("idleRuntimeSessionTimeout", "maxLifetime"),
    "lifecycleConfigurations.*.*": between(60, 28_800),
    "requestHeaderConfiguration.requestHeaderAllowlists": size(1, 20),
    "requestHeaderConfiguration.requestHeaderAllowlists.*": matches(
      /^(?!x-amz-|x-amzn-(?!bedrock-agentcore-runtime-custom-))[a-z][\w-]*$/i,
    ),
    ...ENVIRONMENT,
    ...networkFields("networkModeConfig"),
    ...JWT_AUTHORIZER,
    ...TAGS,
  },
  createOnly: (before, after) => (isImage(before) === isImage(after) ? [] : ["agentRuntimeArtifact"]),
  identify({ agentRuntimeName }, { place, entropy }) {
    const id = idOf(agentRuntimeName, entropy);
    const agentRuntimeArn = agentcoreArn(place, `runtime/${id}`);
    return { id, agentRuntimeId: id, agentRuntimeArn, workloadIdentityDetails: workloadIdentityDetails(place, id) };
  },
  derive: (state, _, previous) => ({ agentRuntimeVersion: versionOf(state, previous) }),
  verify(state, context) {
    verifyRole(context, state.roleArn, state.agentRuntimeArn);
    verifyArtifact(state, context);
    const bytes = Buffer.byteLength(
      Object.entries(state.environmentVariables ?? {})
        .flat()
        .join(""),
    );
    if (bytes > MAX_ENVIRONMENT_BYTES) {
      invalid(`The environment variables take ${bytes} bytes, over the limit of ${MAX_ENVIRONMENT_BYTES}.`);
    }
    if (state.lifecycleConfigurations?.some((times) => times.idleRuntimeSessionTimeout > times.maxLifetime)) {
      invalid("idleRuntimeSessionTimeout must be less than or equal to maxLifetime.");
    }
  },
  dependents: () => [
    {
      type: TYPES.endpoint,
      property: "agentRuntimeId",
      refusal: "ConflictException: The runtime has endpoints. Delete them first.",
    },
  ],
  iamRaces: ({ roleArn, agentRuntimeArtifact: { containerConfiguration: container } }) =>
    [roleValidationFailed(roleArn), ...(container ? [cannotPull(container.containerUri)] : [])].map(
      (message) => `ValidationException: ${message}`,
    ),
});

const endpoint = rules<{ name: string; agentRuntimeId: string; agentRuntimeVersion?: string }>({
  type: TYPES.endpoint,
  naming: { property: "name", within: "agentRuntimeId", conflict: "ConflictException" },
  required: ["agentRuntimeId"],
  fields: { name: NAME, description: size(1, 256), agentRuntimeVersion: matches(/^[1-9]\d{0,4}$/), ...TAGS },
  createOnly: ["agentRuntimeId"],
  identify({ name, agentRuntimeId, agentRuntimeVersion }, { place, store }) {
    const agentRuntimeArn = agentcoreArn(place, `runtime/${agentRuntimeId}`);
    return {
      id: `${agentRuntimeId},${name}`,
      agentRuntimeArn,
      agentRuntimeEndpointArn: `${agentRuntimeArn}/runtime-endpoint/${name}`,
      agentRuntimeVersion: agentRuntimeVersion ?? store.get(TYPES.runtime, agentRuntimeId)?.state.agentRuntimeVersion,
    };
  },
  verify(state, context) {
    const latest = parentOf<Runtime>(context, TYPES.runtime, state.agentRuntimeId).agentRuntimeVersion;
    if (state.name === "DEFAULT") refuse("ConflictException", "The DEFAULT endpoint is created with its runtime.");
    if (Number(state.agentRuntimeVersion) > Number(latest)) {
      refuse("ResourceNotFoundException", `The runtime has no version ${state.agentRuntimeVersion}.`);
    }
    if (siblingsOf(context, TYPES.endpoint, state, "agentRuntimeId").length >= MAX_ENDPOINTS) {
      refuse("ServiceQuotaExceededException", `A runtime can have at most ${MAX_ENDPOINTS} endpoints.`);
    }
  },
});

const harness = rules<{ harnessName: string; arn: string; executionRoleArn: string }>({
  type: TYPES.harness,
  naming: { property: "harnessName", conflict: "ConflictException" },
  required: ["executionRoleArn", "model", "systemPrompts"],
  fields: {
    harnessName: all(NAME, size(1, 40)),
    executionRoleArn: ROLE_ARN,
    "tools.*.name": matches(/^[\w-]{1,64}$/),
    ...ENVIRONMENT,
    ...JWT_AUTHORIZER,
    ...TAGS,
  },
  identify({ harnessName }, { place, entropy }) {
    const id = idOf(harnessName, entropy);
    return { id, harnessId: id, arn: agentcoreArn(place, `harness/${id}`) };
  },
  verify: ({ executionRoleArn, arn }, context) => verifyRole(context, executionRoleArn, arn),
  iamRaces: ({ executionRoleArn }) => [`ValidationException: ${roleValidationFailed(executionRoleArn)}`],
});

export const RUNTIME_RULES: Rules[] = [runtime, endpoint, harness];
