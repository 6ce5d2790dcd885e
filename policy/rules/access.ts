import type { Rule } from "../rule";
import {
  AGENTCORE_KINDS,
  allowsIn,
  isAgentCore,
  isBinding,
  isBoundToSource,
  isInUse,
  namesAgentCore,
  principalsOf,
  servesAgentCore,
  trustOf,
} from "../view/iam";
import type { Resource } from "../view/resource";
import type { Identity, Stack } from "../view/stack";
import type { Value } from "../view/value";

export const roleConfusedDeputy: Rule = {
  name: "role-confused-deputy",
  description: "AgentCore can assume a role only on behalf of a named account.",
  fix: "Add a condition on `aws:SourceAccount`, and one on `aws:SourceArn`, to the trust policy's statement.",
  level: "mandatory",
  severity: "high",
  kinds: ["role"],
  linked: true,
  check(role, { stack, each, fail }) {
    if (!servesAgentCore(role, stack)) return;
    const inUse = isInUse(role, stack);
    each(allowsIn(trustOf(role)), (statement) => {
      const applies = namesAgentCore(statement) || (inUse && principalsOf(statement).some((it) => it.text() === "*"));
      if (applies && !isBoundToSource(statement)) fail("can be assumed by AgentCore on behalf of any account");
    });
  },
};

/** One way into a function. */
interface Entry {
  principal: Value;
  isBound(): boolean;
  /** It is limited in some way, or is meant to open a function URL. */
  isDeliberate: boolean;
}

function entriesOf({ kind, inputs }: Resource): Entry[] {
  if (kind === "permission") {
    const sources = [inputs.at("sourceArn"), inputs.at("sourceAccount")];
    const limits = inputs.at("principalOrgId", "functionUrlAuthType", "invokedViaFunctionUrl", "eventSourceToken");
    const isBound = (): boolean => sources.some(isBinding);
    return [{ principal: inputs.at("principal"), isBound, isDeliberate: isBound() || limits.items().length > 0 }];
  }
  return allowsIn(inputs.at("policyDocument")).flatMap((statement) =>
    principalsOf(statement).map((principal) => ({
      principal,
      isBound: () => isBoundToSource(statement),
      isDeliberate: statement.at("Condition").items().length > 0,
    })),
  );
}

/** The functions that gateways call, as tools or as interceptors. */
function gatewayFunctions(stack: Stack): Set<Identity> {
  const arnsOf = ({ inputs }: Resource): Value[] => [
    inputs.at("targetConfiguration.mcp.lambda.lambdaArn"),
    ...inputs
      .at("interceptorConfigurations")
      .items()
      .map((hook) => hook.at("interceptor.lambda.arn")),
  ];
  const callers = stack.ofKinds(["target", "gateway"]);
  return new Set(callers.flatMap((caller) => arnsOf(caller).flatMap((arn) => stack.identify("function", caller, arn))));
}

const usesAgentCore = (stack: Stack): boolean => stack.ofKinds(AGENTCORE_KINDS).length > 0;

export const lambdaPermissionScoped: Rule = {
  name: "lambda-permission-scoped",
  description: "No Lambda permission lets in everyone, or AgentCore on behalf of everyone.",
  fix: "Make the gateway role's ARN the principal.",
  level: "mandatory",
  severity: "critical",
  kinds: ["permission", "function policy"],
  linked: true,
  check(permission, { stack, each, fail }) {
    const called = stack.whenComplete(gatewayFunctions);
    const fn = permission.inputs.at("function", "functionName", "resourceArn");
    const isBehindGateway = stack.identify("function", permission, fn).some((identity) => called?.has(identity));
    each(entriesOf(permission), ({ principal, isBound, isDeliberate }) => {
      if (principal.isUnknown && (!isBehindGateway || stack.find("role", permission, principal).length > 0)) return;
      if (isAgentCore(principal.text()) && !isBound()) fail("lets in the gateways of every AWS account");
      if (principal.text() !== "*") return;
      if (isBehindGateway || (!isDeliberate && stack.whenComplete(usesAgentCore))) fail("has * as its principal");
    });
  },
};
