// The resources that we create for ai.json, written out the way Pulumi's documentation teaches.
import * as fs from "node:fs";
import * as aws from "@pulumi/aws";
import * as pulumi from "@pulumi/pulumi";

interface Tool {
  function: string;
  openapi?: string;
  credentials: { provider: string };
  toolSchema: { name: string; description: string; inputSchema: { properties: object; required: string[] } }[];
}

const { ai } = JSON.parse(fs.readFileSync("ai.json", "utf8"));
const account = aws.getCallerIdentityOutput({}).accountId;

function createRole(
  name: string,
  actions: string[],
  resources: pulumi.Input<string>[],
): [aws.iam.Role, aws.iam.RolePolicy] {
  const trust = {
    Effect: "Allow",
    Principal: { Service: "bedrock-agentcore.amazonaws.com" },
    Action: "sts:AssumeRole",
    Condition: { StringEquals: { "aws:SourceAccount": account } },
  };
  const role = new aws.iam.Role(name, {
    assumeRolePolicy: pulumi.jsonStringify({ Version: "2012-10-17", Statement: [trust] }),
  });
  const policy = pulumi.jsonStringify({
    Version: "2012-10-17",
    Statement: [{ Effect: "Allow", Action: actions, Resource: resources }],
  });
  return [role, new aws.iam.RolePolicy(name, { role: role.name, policy })];
}

function lambdaTarget(
  key: string,
  tool: Tool,
  role: aws.iam.Role,
): [Partial<aws.bedrock.AgentcoreGatewayTargetArgs>, pulumi.Resource] {
  const inlinePayloads = tool.toolSchema.map(({ name, description, inputSchema: { properties, required } }) => ({
    name,
    description,
    inputSchema: {
      type: "object",
      properties: Object.entries(properties).map(([name, node]) => ({
        name,
        ...node,
        required: required.includes(name),
      })),
    },
  }));
  return [
    {
      targetConfiguration: { mcp: { lambda: { lambdaArn: tool.function, toolSchema: { inlinePayloads } } } },
      credentialProviderConfiguration: { gatewayIamRole: {} },
    },
    new aws.lambda.Permission(key, { function: tool.function, action: "lambda:InvokeFunction", principal: role.arn }),
  ];
}

function openApiTarget(
  key: string,
  tool: Tool,
  file: string,
): [Partial<aws.bedrock.AgentcoreGatewayTargetArgs>, pulumi.Resource] {
  const { bucket } = new aws.s3.Bucket(key);
  new aws.s3.BucketPublicAccessBlock(key, { bucket, blockPublicAcls: true, blockPublicPolicy: true });
  new aws.s3.BucketServerSideEncryptionConfiguration(key, {
    bucket,
    rules: [{ applyServerSideEncryptionByDefault: { sseAlgorithm: "AES256" } }],
  });
  const object = new aws.s3.BucketObjectv2(key, { bucket, key: file, source: new pulumi.asset.FileAsset(file) });
  const uri = pulumi.interpolate`s3://${bucket}/${object.key}`;
  return [
    {
      targetConfiguration: { mcp: { openApiSchema: { s3: { uri } } } },
      credentialProviderConfiguration: { apiKey: { providerArn: tool.credentials.provider } },
    },
    object,
  ];
}

for (const [agentKey, agent] of Object.entries<{ gateway: string; artifact: { image: string } }>(ai.agents)) {
  const keys: string[] = ai.gateways[agent.gateway].tools;
  const [role, grants] = createRole(
    agent.gateway,
    ["lambda:InvokeFunction"],
    keys.map((key) => ai.tools[key].function ?? ai.tools[key].credentials.provider),
  );
  const gateway = new aws.bedrock.AgentcoreGateway(
    agent.gateway,
    { name: agent.gateway, roleArn: role.arn, authorizerType: "AWS_IAM", protocolType: "MCP" },
    { dependsOn: grants },
  );
  const targets: pulumi.Resource[] = [];
  for (const key of keys) {
    const tool: Tool = ai.tools[key];
    const [args, needed] = tool.openapi ? openApiTarget(key, tool, tool.openapi) : lambdaTarget(key, tool, role);
    const dependsOn = [grants, needed, ...targets.slice(-5, -4)];
    targets.push(
      new aws.bedrock.AgentcoreGatewayTarget(
        key,
        { targetConfiguration: {}, ...args, name: key, gatewayIdentifier: gateway.gatewayId },
        { dependsOn },
      ),
    );
  }
  const [agentRole, agentGrants] = createRole(agentKey, ["bedrock-agentcore:InvokeGateway"], [gateway.gatewayArn]);
  new aws.bedrock.AgentcoreAgentRuntime(
    agentKey,
    {
      agentRuntimeName: agentKey,
      roleArn: agentRole.arn,
      agentRuntimeArtifact: { containerConfiguration: { containerUri: agent.artifact.image } },
      networkConfiguration: { networkMode: "PUBLIC" },
      environmentVariables: { BEDROCK_AGENTCORE_GATEWAY_URL: gateway.gatewayUrl },
    },
    { dependsOn: agentGrants },
  );
}
