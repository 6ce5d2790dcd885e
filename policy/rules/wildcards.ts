import { hasWildcard, matchesAny, parseArn } from "../patterns";
import type { Context, Rule } from "../rule";
import { allowsIn, servesAgentCore } from "../view/iam";
import { type Resource, titleOf } from "../view/resource";
import { Undecided, type Value } from "../view/value";

interface Guarded {
  title: string;
  service: string;
  actions: string[];
  /** How the resource part of its ARNs starts. */
  prefix: string;
  /** An ending whose wildcard still leaves one resource. */
  harmlessEnding?: RegExp;
}

const GUARDED: Guarded[] = [
  {
    title: "Lambda invocation",
    service: "lambda",
    actions: ["InvokeFunction", "InvokeFunctionUrl", "InvokeAsync"],
    prefix: "function:",
    // Any version or alias.
    harmlessEnding: /(?<=^function:[^:]+):\*$/,
  },
  {
    title: "the token vault",
    service: "bedrock-agentcore",
    actions: ["GetResourceApiKey", "GetResourceOauth2Token"],
    prefix: "token-vault/",
  },
  {
    title: "secrets",
    service: "secretsmanager",
    actions: ["GetSecretValue", "PutSecretValue", "UpdateSecret", "DeleteSecret", "PutResourcePolicy"],
    prefix: "secret:",
    // The six characters that AWS appends to a name, or the longer suffix of one credential provider's secret.
    harmlessEnding: /-\?{6}$|(?<=^secret:bedrock-agentcore-identity![^/]+\/[^/]+\/[^/]+)-(\*|\?{8}-\?{6})$/,
  },
  {
    title: "KMS keys",
    service: "kms",
    actions: [
      ...["Decrypt", "Encrypt", "ReEncryptFrom", "ReEncryptTo", "GenerateDataKey", "GenerateDataKeyWithoutPlaintext"],
      ...["GenerateDataKeyPair", "GenerateDataKeyPairWithoutPlaintext", "GenerateMac", "DeriveSharedSecret"],
      ...["Sign", "CreateGrant", "PutKeyPolicy", "ScheduleKeyDeletion"],
    ],
    prefix: "key/",
  },
];

/** A pack cannot read AWS's own policies, so it knows the common ones by name. */
const BROAD_AWS_POLICIES = [
  "AdministratorAccess",
  "PowerUserAccess",
  "BedrockAgentCoreFullAccess",
  "AWSLambda_FullAccess",
  "AWSLambdaRole",
  "SecretsManagerReadWrite",
];
const NARROW_AWS_POLICIES = [
  "AWSLambdaBasicExecutionRole",
  "AWSXRayDaemonWriteAccess",
  "AmazonEC2ContainerRegistryReadOnly",
  "AmazonS3ReadOnlyAccess",
];

/** IAM's patterns ignore case. Most have no wildcard, and need no matcher. */
const covers = (pattern: string, name: string): boolean =>
  hasWildcard(pattern) ? matchesAny(name, [pattern], { nocase: true }) : pattern.toLowerCase() === name.toLowerCase();

function allowsAction(statement: Value, { service, actions }: Guarded): boolean {
  const excluded = statement.at("NotAction");
  const isExclusion = excluded.exists();
  const patterns = (isExclusion ? excluded : statement.at("Action")).texts();
  return actions.some((action) => patterns.some((pattern) => covers(pattern, `${service}:${action}`)) !== isExclusion);
}

function isWildcard(pattern: string, { service, prefix, harmlessEnding }: Guarded): boolean {
  if (!hasWildcard(pattern)) return false;
  const arn = parseArn(pattern);
  const [literal = ""] = arn.resource.split(/[*?]/, 1);
  if (!covers(arn.service, service) || !(literal.startsWith(prefix) || prefix.startsWith(literal))) return false;
  return (
    hasWildcard(arn.account) || hasWildcard(harmlessEnding ? arn.resource.replace(harmlessEnding, "") : arn.resource)
  );
}

/** `subject` is how a fault starts, such as "grants". */
function checkPolicy(policy: Value, subject: string, { each, fail }: Context): void {
  each(allowsIn(policy), (statement) => {
    for (const guarded of GUARDED.filter((it) => allowsAction(statement, it))) {
      const fault = `${subject} a wildcard on ${guarded.title}`;
      if (statement.at("NotResource").exists()) fail(fault);
      each(statement.at("Resource").items(), (pattern) => {
        if (isWildcard(pattern.text() ?? "", guarded)) fail(fault);
      });
    }
  });
}

function checkAttached(holder: Resource, arn: Value, context: Context): void {
  const [, awsPolicy] = /^arn:[\w-]+:iam::aws:policy\/(?:.*\/)?(.+)$/.exec(arn.knownText ?? "") ?? [];
  if (awsPolicy && BROAD_AWS_POLICIES.includes(awsPolicy)) return context.fail(`attaches AWS's ${awsPolicy}`);
  if (awsPolicy && NARROW_AWS_POLICIES.includes(awsPolicy)) return;
  const policies = awsPolicy ? [] : context.stack.find("managed policy", holder, arn);
  if (policies.length === 0 && arn.exists()) throw new Undecided("it attaches a policy that is not in this stack");
  context.each(policies, (policy) =>
    checkPolicy(documentOf(policy.inputs), `attaches ${titleOf(policy)}, which grants`, context),
  );
}

const documentOf = (policy: Value): Value => policy.at("policy", "policyDocument");

export const roleNoWildcards: Rule = {
  name: "role-no-wildcards",
  description:
    "A role that AgentCore can assume has no wildcard on Lambda invocation, the token vault, secrets or KMS.",
  fix: "Name each function, credential provider, secret or key by its ARN. A secret's may end in `-??????`.",
  level: "mandatory",
  severity: "high",
  kinds: ["role", "inline policy", "managed policy", "policy attachment"],
  linked: true,
  check(holder, context) {
    const { stack, each } = context;
    const { kind, inputs } = holder;
    const references = inputs.at("role", "roleName", "roles").items();
    const roles = kind === "role" ? [holder] : references.flatMap((it) => stack.identify("role", holder, it));
    if (!roles.some((role) => servesAgentCore(role, stack))) return;
    const policies = [inputs, ...inputs.at("inlinePolicies", "policies").items()].map(documentOf);
    each(policies, (policy) => checkPolicy(policy, "grants AgentCore", context));
    each(inputs.at("policyArn", "policyArns", "managedPolicyArns").items(), (arn) =>
      checkAttached(holder, arn, context),
    );
  },
};
