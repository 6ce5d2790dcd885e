import { type Statement, agentCore, allow } from "../iam/statements";
import { type Scope, agentCoreArn, idPattern, ownArn } from "../scope";

const DIRECTORY = "workload-identity-directory/default";

/** What every runtime needs: its own logs and identity, telemetry, and the models. */
export function baseGrants(runtimeName: string): Statement[] {
  const logGroups = `log-group:/aws/bedrock-agentcore/runtimes/${runtimeName}-*`;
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
    allow(agentCore("GetWorkloadAccessToken", "GetWorkloadAccessTokenForJWT", "GetWorkloadAccessTokenForUserId"), [
      agentCoreArn(DIRECTORY),
      agentCoreArn(`${DIRECTORY}/workload-identity/${idPattern(runtimeName)}`),
    ]),
    allow(
      ["bedrock:InvokeModel", "bedrock:InvokeModelWithResponseStream"],
      [
        ({ partition }: Scope) => `arn:${partition}:bedrock:*::foundation-model/*`,
        ownArn("bedrock", "inference-profile/*"),
        ownArn("bedrock", "application-inference-profile/*"),
        ownArn("bedrock", "provisioned-model/*"),
      ],
    ),
  ];
}
