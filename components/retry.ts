import { setTimeout as sleep } from "node:timers/promises";
import * as pulumi from "@pulumi/pulumi";

/** What AWS answers while a new role or grant has not reached every service, or when calls come too fast. */
const PASSING_ERROR = new RegExp(
  [
    "Gateway execution role lacks permission",
    "not authorized to perform AssumeRole",
    "Role validation failed",
    "Access denied while validating ECR URI",
    "The provided principal was invalid",
    "cannot be assumed by Lambda",
    "access ?denied.*(kms|policy ?engine)",
    "(kms|policy ?engine).*access ?denied",
    "ThrottlingException|TooManyRequestsException|Rate exceeded",
  ].join("|"),
  "is",
);

/** Seconds before each further attempt: about two minutes in all, which is what the AWS provider allows IAM. */
const BACK_OFF = [0.5, 1, 2, 4, 8, 15, 15, 15, 30, 30];

async function retryIfPassing({ errors }: pulumi.ErrorHookArgs): Promise<boolean> {
  const seconds = BACK_OFF[errors.length - 1];
  if (seconds === undefined || !errors.every((error) => PASSING_ERROR.test(error))) return false;
  await sleep(seconds * 1000);
  return true;
}

/** Hooks that retry those errors. `name` must be unique in the stack. */
export function retryHooks(name: string): pulumi.ResourceHookBinding | undefined {
  // A preview calls no AWS write. Pulumi's mocks have no way to register a hook, and would wait for it forever.
  const takesHooks = !pulumi.runtime.isDryRun() && "registerErrorHook" in (pulumi.runtime.getMonitor() ?? {});
  return takesHooks ? { onError: [new pulumi.ErrorHook(name, retryIfPassing)] } : undefined;
}
