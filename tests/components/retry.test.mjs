import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { secondsUntilRetry } from "../../dist/components/retry.js";

const ROLE = "User: arn:aws:sts::123456789012:assumed-role/door/session";
const LAMBDA = "ValidationException: Gateway execution role lacks permission to invoke Lambda function";

describe("the retry hook", () => {
  it("retries what AWS says while a grant spreads, or when it throttles", () => {
    const passing = [
      LAMBDA,
      "ValidationException: Gateway service is not authorized to perform AssumeRole on Gateway role",
      "ValidationException: Role validation failed",
      "ValidationException: Please provide a role with a valid trust policy",
      "ValidationException: Access denied while validating ECR URI",
      "ValidationException: Access denied while calling GetPolicyEngine on Policy Engine",
      `ValidationException: ${ROLE} is not authorized to perform: bedrock-agentcore:PartiallyAuthorizeActions`,
      `ValidationException: ${ROLE} is not authorized to perform: kms:GenerateDataKey`,
      "ThrottlingException: slow down",
      "ThrottledException: slow down",
    ];
    assert.deepEqual(
      passing.filter((error) => secondsUntilRetry("create", [error]) === undefined),
      [],
    );
  });

  it("does not retry a lasting fault", () => {
    const denied = `AccessDeniedException: ${ROLE} is not authorized to perform: bedrock-agentcore:CreateGateway`;
    assert.equal(secondsUntilRetry("create", [denied]), undefined);
    assert.equal(secondsUntilRetry("create", ["ConflictException: it exists", LAMBDA]), undefined);
  });

  it("does not create again what exists in a failed state", () => {
    const failed = `unexpected state 'FAILED', wanted target 'READY'. last error: ${LAMBDA}`;
    assert.equal(secondsUntilRetry("create", [failed]), undefined);
    assert.equal(secondsUntilRetry("update", [failed]), 0.5);
  });

  it("gives up after about two minutes", () => {
    const waits = Array.from({ length: 20 }, (_, earlier) =>
      secondsUntilRetry("create", Array(earlier + 1).fill(LAMBDA)),
    );
    assert.equal(Math.round(waits.reduce((sum, seconds = 0) => sum + seconds) / 60), 2);
    assert.equal(waits.at(-1), undefined);
  });
});
