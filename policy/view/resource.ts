import type { Value } from "./value";

const agentCore = (aws: string, native: string = aws): string[] => [
  `aws:bedrock/agentcore${aws}:Agentcore${aws}`,
  `aws-native:bedrockagentcore:${native}`,
];

/** What a resource is, whichever provider it comes from. Messages use these words. */
export type Kind =
  | "gateway"
  | "target"
  | "runtime"
  | "harness"
  | "registry"
  | "memory"
  | "browser"
  | "code interpreter"
  | "workload identity"
  | "API key provider"
  | "OAuth provider"
  | "role"
  | "inline policy"
  | "managed policy"
  | "policy attachment"
  | "function"
  | "permission"
  | "function policy"
  | "object";

export const AGENTCORE_TYPES: Partial<Record<Kind, string[]>> = {
  gateway: agentCore("Gateway"),
  target: agentCore("GatewayTarget"),
  runtime: agentCore("AgentRuntime", "Runtime"),
  harness: agentCore("Harness"),
  registry: ["aws:bedrock/agentcoreRegistry:AgentcoreRegistry"],
  memory: agentCore("Memory"),
  browser: agentCore("Browser", "BrowserCustom"),
  "code interpreter": agentCore("CodeInterpreter", "CodeInterpreterCustom"),
  "workload identity": agentCore("WorkloadIdentity"),
  "API key provider": agentCore("ApiKeyCredentialProvider"),
  "OAuth provider": agentCore("Oauth2CredentialProvider", "OAuth2CredentialProvider"),
};

const SUPPORTING_TYPES: Partial<Record<Kind, string[]>> = {
  role: ["aws:iam/role:Role", "aws-native:iam:Role"],
  "inline policy": ["aws:iam/rolePolicy:RolePolicy", "aws-native:iam:RolePolicy"],
  "managed policy": ["aws:iam/policy:Policy", "aws-native:iam:ManagedPolicy"],
  "policy attachment": [
    "aws:iam/rolePolicyAttachment:RolePolicyAttachment",
    "aws:iam/policyAttachment:PolicyAttachment",
    "aws:iam/rolePolicyAttachmentsExclusive:RolePolicyAttachmentsExclusive",
  ],
  function: ["aws:lambda/function:Function", "aws-native:lambda:Function"],
  permission: ["aws:lambda/permission:Permission", "aws-native:lambda:Permission"],
  "function policy": ["aws-native:lambda:ResourcePolicy"],
  object: ["aws:s3/bucketObjectv2:BucketObjectv2", "aws:s3/bucketObject:BucketObject"],
};

const KINDS = new Map(
  Object.entries({ ...AGENTCORE_TYPES, ...SUPPORTING_TYPES }).flatMap(([kind, types]) =>
    types.map((type) => [type, kind as Kind]),
  ),
);

export const kindOf = (type: string): Kind | undefined => KINDS.get(type);

export interface Resource {
  kind: Kind;
  urn: string;
  /** The logical name. */
  name: string;
  inputs: Value;
  /** The settings of its provider. */
  provider: Value;
  /** Empty until the stack is complete. */
  outputs: Value;
  /** The URNs that each input is made from. Empty until the stack is complete. */
  sources: Record<string, string[]>;
}

export const titleOf = ({ kind, name }: Resource): string => `${kind} ${JSON.stringify(name)}`;

/** The name that it has in AWS. */
export function physicalNameOf({ inputs, outputs }: Resource): string | undefined {
  const keys = ["name", "roleName", "managedPolicyName", "functionName", "key"];
  return inputs.at(...keys).knownText ?? outputs.at(...keys).knownText;
}

export const regionOf = ({ inputs, provider }: Resource): string | undefined =>
  inputs.at("region").knownText ?? provider.at("region").knownText;
