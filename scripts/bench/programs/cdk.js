// The peer: the tree of ai.json in AWS CDK's constructs. CloudFormation takes 500 resources, so a gateway is a stack.
const cdk = require("aws-cdk-lib");
const agentcore = require("aws-cdk-lib/aws-bedrockagentcore");
const lambda = require("aws-cdk-lib/aws-lambda");
const { ai } = require(`${process.cwd()}/ai.json`);

const typed = ({ type, properties, ...rest }) => ({
  ...rest,
  type: agentcore.SchemaDefinitionType[type.toUpperCase()],
  properties: properties && Object.fromEntries(Object.entries(properties).map(([key, node]) => [key, typed(node)])),
});

const app = new cdk.App({ outdir: "cdk.out" });
for (const [agentKey, agent] of Object.entries(ai.agents)) {
  const stack = new cdk.Stack(app, agent.gateway, { env: { account: "123456789012", region: "us-east-1" } });
  const gateway = new agentcore.Gateway(stack, "Gateway", {
    gatewayName: agent.gateway,
    authorizerConfiguration: agentcore.GatewayAuthorizer.usingAwsIam(),
  });
  for (const key of ai.gateways[agent.gateway].tools) {
    const tool = ai.tools[key];
    if (tool.openapi) {
      const secretArn = "arn:aws:secretsmanager:us-east-1:123456789012:secret:records";
      gateway.addOpenApiTarget(key, {
        gatewayTargetName: key,
        apiSchema: agentcore.ApiSchema.fromLocalAsset(tool.openapi),
        credentialProviderConfigurations: [
          agentcore.GatewayCredentialProvider.fromApiKeyIdentityArn({
            providerArn: tool.credentials.provider,
            secretArn,
          }),
        ],
      });
    } else {
      gateway.addLambdaTarget(key, {
        gatewayTargetName: key,
        lambdaFunction: lambda.Function.fromFunctionArn(stack, `${key}Function`, tool.function),
        toolSchema: agentcore.ToolSchema.fromInline(
          tool.toolSchema.map((it) => ({ ...it, inputSchema: typed(it.inputSchema) })),
        ),
      });
    }
  }
  const runtime = new agentcore.Runtime(stack, "Agent", {
    runtimeName: agentKey,
    agentRuntimeArtifact: agentcore.AgentRuntimeArtifact.fromImageUri(agent.artifact.image),
    environmentVariables: { BEDROCK_AGENTCORE_GATEWAY_URL: gateway.gatewayUrl },
  });
  gateway.grantInvoke(runtime);
}
app.synth();
