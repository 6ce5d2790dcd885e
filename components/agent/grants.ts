import { type Statement, agentCore, allow } from "../iam/statements";
import { ownArn, workloadIdentityArns } from "../scope";

export const LOG_GROUP_PREFIX = "/aws/bedrock-agentcore/runtimes/";

/** What every runtime needs: its own logs and identity, and telemetry. */
export function baseGrants(runtimeName: string): Statement[] {
  const logGroups = `log-group:${LOG_GROUP_PREFIX}${runtimeName}-*`;
  return [
    allow(["logs:CreateLogGroup", "logs:DescribeLogStreams", "logs:PutResourcePolicy"], [ownArn("logs", logGroups)]),
    allow(["logs:CreateLogStream", "logs:PutLogEvents"], [ownArn("logs", `${logGroups}:log-stream:*`)]),
    allow(["logs:DescribeLogGroups"], [ownArn("logs", "log-group:*")]),
    // IAM has no resource types for these two.
    allow(
      ["xray:GetSamplingRules", "xray:GetSamplingTargets", "xray:PutTelemetryRecords", "xray:PutTraceSegments"],
      ["*"],
    ),
    allow(["cloudwatch:PutMetricData"], ["*"], { StringEquals: { "cloudwatch:namespace": "bedrock-agentcore" } }),
    allow(
      agentCore("GetWorkloadAccessToken", "GetWorkloadAccessTokenForJWT", "GetWorkloadAccessTokenForUserId"),
      workloadIdentityArns(runtimeName),
    ),
  ];
}
