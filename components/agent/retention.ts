import fs from "node:fs";
import path from "node:path";
import { Function as LambdaFunction } from "@pulumi/aws/lambda/function";
import { Invocation } from "@pulumi/aws/lambda/invocation";
import * as pulumi from "@pulumi/pulumi";
import type { AgentSpec } from "../../tree/agents";
import type { Owner } from "../context";
import { LAMBDA_TRUST, createRole } from "../iam/role";
import { allow } from "../iam/statements";
import { inputs } from "../inputs";
import { keyArnOf } from "../kms";
import { dashed } from "../names";
import { RENEWED } from "../options";
import { ownArn } from "../scope";
import { LOG_GROUP_PREFIX } from "./grants";

/**
 * The service makes a runtime's log groups when it chooses, under names that hold the runtime's id, so a `LogGroup`
 * resource could find its name taken. A small function makes each group unless it exists, and sets its retention
 * and key.
 */
export function setLogRetention(
  agent: Owner,
  { telemetry: { logs = {} }, endpoints, tags }: AgentSpec,
  runtimeName: string,
  runtimeId: pulumi.Output<string>,
): void {
  const owner = agent.entry("logs", "retention");
  const groups = ownArn("logs", `log-group:${LOG_GROUP_PREFIX}${runtimeName}-*`);
  const settings = { tags, permissionsBoundary: owner.context.settings.permissionsBoundary };
  const keyArn = logs.kmsKey && keyArnOf(logs.kmsKey, owner.context);
  const role = createRole(owner, settings, LAMBDA_TRUST, [
    allow(["logs:CreateLogGroup", "logs:PutRetentionPolicy"], [groups]),
    ...(keyArn ? [allow(["logs:AssociateKmsKey"], [groups]), allow(["kms:DescribeKey"], [keyArn])] : []),
  ]);
  const code = new pulumi.asset.StringAsset(fs.readFileSync(path.join(__dirname, "set-retention.js"), "utf8"));
  const setter = new LambdaFunction(
    owner.name,
    {
      name: owner.physicalName(dashed(64)),
      description: "Sets how long an agent's logs are kept.",
      role: role.arn,
      runtime: "nodejs22.x",
      handler: "index.handler",
      timeout: 180,
      code: new pulumi.asset.AssetArchive({ "index.js": code }),
      tags: inputs(tags),
    },
    owner.options({ dependsOn: role.policies }),
  );
  const logGroupNames = ["DEFAULT", ...endpoints.map(({ name }) => name)].map(
    (endpoint) => pulumi.interpolate`${LOG_GROUP_PREFIX}${runtimeId}-${endpoint}`,
  );
  const input = pulumi.jsonStringify({
    logGroupNames,
    ...inputs({ retentionInDays: logs.retentionInDays, kmsKeyId: keyArn }),
  });
  new Invocation(
    owner.name,
    { functionName: setter.name, input },
    owner.options({ ...RENEWED, replaceOnChanges: ["input"] }),
  );
}
