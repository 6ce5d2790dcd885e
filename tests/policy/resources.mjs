// Hand-written stacks as data, in the shapes of either AWS provider.

export const ACCOUNT = "123456789012";
export const DISCOVERY = "/.well-known/openid-configuration";
export const AGENTCORE = "bedrock-agentcore.amazonaws.com";

/** An output of another resource: `value` once that exists, and unknown in a first preview. */
export const output = (resource, property, value) => ({ $from: resource, property, value });

export const arn = (service, resource, { region = "us-east-1", account = ACCOUNT } = {}) =>
  `arn:aws:${service}:${region}:${account}:${resource}`;

export const providerArn = (kind, place) =>
  arn("bedrock-agentcore", `token-vault/default/${kind}credentialprovider/crm`, place);

export const allow = (Action, Resource) => ({ Effect: "Allow", Action, Resource });

export const trust = (Condition, Principal = { Service: AGENTCORE }) => ({
  Effect: "Allow",
  Action: "sts:AssumeRole",
  Principal,
  Condition,
});

export const OWN_ACCOUNT = { StringEquals: { "aws:SourceAccount": ACCOUNT } };

const NATIVE_CREDENTIALS = {
  gatewayIamRole: ["GATEWAY_IAM_ROLE", "iamCredentialProvider"],
  oauth: ["OAUTH", "oauthCredentialProvider"],
  apiKey: ["API_KEY", "apiKeyCredentialProvider"],
  jwtPassthrough: ["JWT_PASSTHROUGH"],
};

/** Builders of `{ type, name, inputs }`. Every name starts with `prefix`, so that many cases fit in one stack. */
export function resourcesOf(provider, prefix) {
  const either = (aws, native) => (provider === "aws" ? aws : native);
  const id = (name) => `${prefix}-${name}`;
  const declare = (name, type, inputs) => ({ type, name: id(name), inputs });
  const agentCore = (name, [aws, native = aws], inputs) =>
    declare(
      name,
      either(`aws:bedrock/agentcore${aws}:Agentcore${aws}`, `aws-native:bedrockagentcore:${native}`),
      inputs,
    );
  const document = (Statement) => either(JSON.stringify, (it) => it)({ Version: "2012-10-17", Statement });
  const underscored = (name) => id(name).replaceAll("-", "_");
  const roleArn = output(id("role"), "arn", `arn:aws:iam::${ACCOUNT}:role/${id("role")}`);
  const roleName = output(id("role"), "id", id("role"));
  const policyArn = output(
    id("managed"),
    either("arn", "policyArn"),
    `arn:aws:iam::${ACCOUNT}:policy/${id("managed")}`,
  );
  const functionArn = output(id("function"), "arn", arn("lambda", `function:${id("function")}`));
  const network = (networkMode, key) => ({
    networkMode,
    [key]: networkMode === "VPC" ? { subnets: ["subnet-01234567"], securityGroups: ["sg-01234567"] } : undefined,
  });

  function credentials(credential) {
    if (!credential || provider === "aws") return { credentialProviderConfiguration: credential };
    const [[key, settings]] = Object.entries(credential);
    const [credentialProviderType, nativeKey] = NATIVE_CREDENTIALS[key];
    const credentialProvider = Object.keys(settings).length > 0 ? { [nativeKey]: settings } : undefined;
    return { credentialProviderConfigurations: [{ credentialProviderType, credentialProvider }] };
  }

  return {
    id,
    either,
    roleArn,
    policyArn,
    functionArn,
    unknown: (value) => output(id("role"), "id", value),

    jwt: ({ issuer = "https://login.example.com", audiences, ...rest } = { allowedClients: ["web"] }) => ({
      authorizerConfiguration: {
        customJwtAuthorizer: {
          discoveryUrl: issuer + DISCOVERY,
          [either("allowedAudiences", "allowedAudience")]: audiences,
          ...rest,
        },
      },
    }),

    gateway: (inputs = {}) =>
      agentCore("gateway", ["Gateway"], {
        name: id("gateway"),
        roleArn,
        protocolType: "MCP",
        authorizerType: inputs.authorizerConfiguration ? "CUSTOM_JWT" : "AWS_IAM",
        ...inputs,
      }),

    target: (mcp, credential, inputs) =>
      agentCore("target", ["GatewayTarget"], {
        name: "tool",
        gatewayIdentifier: output(id("gateway"), either("gatewayId", "gatewayIdentifier"), id("gateway-0123456789")),
        targetConfiguration: { mcp },
        ...credentials(credential),
        ...inputs,
      }),

    lambda(lambdaArn = functionArn) {
      const tools = [{ name: "say", description: "Repeats.", inputSchema: { type: "object" } }];
      return { lambda: { lambdaArn, toolSchema: { [either("inlinePayloads", "inlinePayload")]: tools } } };
    },

    openApi: (payload) => ({ openApiSchema: { inlinePayload: either({ payload }, payload) } }),

    apiKeyProvider: () => agentCore("provider", ["ApiKeyCredentialProvider"], { name: id("provider"), apiKey: "k" }),

    oauthProvider: (issuer = "https://login.example.com") =>
      agentCore("provider", ["Oauth2CredentialProvider", "OAuth2CredentialProvider"], {
        name: id("provider"),
        credentialProviderVendor: "CustomOauth2",
        [either("oauth2ProviderConfig", "oauth2ProviderConfigInput")]: {
          customOauth2ProviderConfig: { oauthDiscovery: { discoveryUrl: issuer + DISCOVERY } },
        },
      }),

    newProviderArn: (kind) => output(id("provider"), "credentialProviderArn", providerArn(kind)),

    workloadIdentity: (url) =>
      agentCore("identity", ["WorkloadIdentity"], { name: id("identity"), allowedResourceOauth2ReturnUrls: [url] }),

    runtime: ({ mode = "PUBLIC", ...inputs } = {}) =>
      agentCore("runtime", ["AgentRuntime", "Runtime"], {
        agentRuntimeName: underscored("runtime"),
        roleArn,
        agentRuntimeArtifact: {
          containerConfiguration: { containerUri: `${ACCOUNT}.dkr.ecr.us-east-1.amazonaws.com/agent:1` },
        },
        networkConfiguration: network(mode, "networkModeConfig"),
        ...inputs,
      }),

    memory: (inputs) => agentCore("memory", ["Memory"], { name: underscored("m"), eventExpiryDuration: 30, ...inputs }),

    browser: (mode, recording) =>
      agentCore("browser", ["Browser", "BrowserCustom"], {
        name: underscored("browser"),
        networkConfiguration: network(mode, "vpcConfig"),
        [either("recording", "recordingConfig")]: recording,
      }),

    interpreter: (mode) =>
      agentCore("interpreter", ["CodeInterpreter", "CodeInterpreterCustom"], {
        name: underscored("interpreter"),
        networkConfiguration: network(mode, "vpcConfig"),
      }),

    role: ({ trusted = trust(OWN_ACCOUNT), inline, ...inputs } = {}) =>
      declare("role", either("aws:iam/role:Role", "aws-native:iam:Role"), {
        ...either(
          {
            name: id("role"),
            assumeRolePolicy: document(trusted),
            inlinePolicies: inline && [{ name: "own", policy: document(inline) }],
          },
          {
            roleName: id("role"),
            assumeRolePolicyDocument: document(trusted),
            policies: inline && [{ policyName: "own", policyDocument: document(inline) }],
          },
        ),
        ...inputs,
      }),

    rolePolicy: (statements, role = roleName) =>
      either(
        declare("inline", "aws:iam/rolePolicy:RolePolicy", { role, policy: document(statements) }),
        declare("inline", "aws-native:iam:RolePolicy", { roleName: role, policyDocument: document(statements) }),
      ),

    managedPolicy: (statements, inputs) =>
      declare("managed", either("aws:iam/policy:Policy", "aws-native:iam:ManagedPolicy"), {
        [either("name", "managedPolicyName")]: id("managed"),
        [either("policy", "policyDocument")]: document(statements),
        ...inputs,
      }),

    /** A managed policy that is attached from outside the role. */
    attachedPolicy(statements) {
      const type = "aws:iam/rolePolicyAttachment:RolePolicyAttachment";
      return either(
        [this.managedPolicy(statements), declare("attachment", type, { role: roleName, policyArn })],
        [this.managedPolicy(statements, { roles: [roleName] })],
      );
    },

    function: () =>
      declare("function", either("aws:lambda/function:Function", "aws-native:lambda:Function"), {
        [either("name", "functionName")]: id("function"),
        role: `arn:aws:iam::${ACCOUNT}:role/function`,
        packageType: "Image",
        ...either(
          (it) => it,
          (code) => ({ code }),
        )({ imageUri: `${ACCOUNT}.dkr.ecr.us-east-1.amazonaws.com/tool:1` }),
      }),

    permission: (principal, inputs) =>
      declare("permission", either("aws:lambda/permission:Permission", "aws-native:lambda:Permission"), {
        action: "lambda:InvokeFunction",
        [either("function", "functionName")]: functionArn,
        principal,
        ...inputs,
      }),
  };
}
