import { setTimeout as sleep } from "node:timers/promises";
import * as pulumi from "@pulumi/pulumi";

/** What AWS answers while a new role or grant has not reached every service, or when calls come too fast. */
const PASSING_ERROR = new RegExp(
  [
    "Gateway execution role lacks permission",
    "not authorized to perform AssumeRole",
    "Role validation failed",
    "valid trust policy",
    "Access denied while validating ECR URI",
    "The provided principal was invalid",
    "cannot be assumed by Lambda",
    "not authorized to perform:? (kms:|bedrock-agentcore:\\w*(GetPolicyEngine|Authorize))",
    "access ?denied.*(kms|policy[ -]?engine)",
    "(kms|policy[ -]?engine).*access ?denied",
    "Throttl(ing|ed)Exception|TooManyRequestsException|Rate exceeded",
  ].join("|"),
  "is",
);

/** How the provider says that AWS took the call and failed later. What it made still holds its name. */
const FAILED_LATER = /unexpected state '\w*FAILED'/;

/** Seconds before each further attempt: about two minutes in all, which is what the AWS provider allows IAM. */
const BACK_OFF = [0.5, 1, 2, 4, 8, 15, 15, 15, 30, 30];

/** How long to wait before the next attempt, or nothing if there should be none. */
export function secondsUntilRetry(operation: string, errors: string[]): number | undefined {
  const wouldClash = (error: string): boolean => operation === "create" && FAILED_LATER.test(error);
  const arePassing = errors.every((error) => PASSING_ERROR.test(error) && !wouldClash(error));
  return arePassing ? BACK_OFF[errors.length - 1] : undefined;
}

async function retryIfPassing({ failedOperation, errors }: pulumi.ErrorHookArgs): Promise<boolean> {
  const seconds = secondsUntilRetry(failedOperation, errors);
  return seconds !== undefined && sleep(seconds * 1000, true);
}

/** Hooks that retry those errors. `name` must be unique in the stack. */
export function retryHooks(name: string): pulumi.ResourceHookBinding | undefined {
  // A preview calls no AWS write. Pulumi's mocks have no way to register a hook, and would wait for it forever.
  const takesHooks = !pulumi.runtime.isDryRun() && "registerErrorHook" in (pulumi.runtime.getMonitor() ?? {});
  return takesHooks ? { onError: [new pulumi.ErrorHook(name, retryIfPassing)] } : undefined;
}
