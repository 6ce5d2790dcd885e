import type { bedrock } from "@pulumi/aws/types/input";
import type * as pulumi from "@pulumi/pulumi";
import type { GatewaySpec } from "../../tree/gateways";
import { defer, gather, whenKnown } from "../../tree/later";
import type { ToolSpec } from "../../tree/tools";
import { type ProviderLink, VAULT_FOLDERS } from "../../tree/tools/credentials";
import type { Owner } from "../context";
import { credentialOf, providerName } from "../credentials";
import { gatewayName } from "../gateway/name";
import { inScope } from "../iam/arns";
import { type Resource, type Statement, agentCore, allow } from "../iam/statements";
import { inputs, unlessEmpty } from "../inputs";
import { type Scope, agentCoreArn, ownArn, parseArn, workloadIdentityArns } from "../scope";
import { grantsToCall } from "./signed-calls";

/** How a gateway signs in to a target. */
export interface SignIn {
  credentials?: pulumi.Input<bedrock.AgentcoreGatewayTargetCredentialProviderConfiguration | undefined>;
  grants: Statement[];
  /** The credential provider, if this tree creates it. */
  provider?: pulumi.Resource;
}

const VAULT_ACCESS = {
  API_KEY: { identify: ["GetWorkloadAccessToken"], fetch: ["GetResourceApiKey"], secrets: "apikey" },
  OAUTH: {
    identify: ["GetWorkloadAccessToken", "GetWorkloadAccessTokenForUserId"],
    fetch: ["GetResourceOauth2Token"],
    secrets: "oauth2",
  },
};

/**
 * What follows a provider's name in the ARN of its secret: Secrets Manager's six characters, and before them, for newer
 * providers, eight of AgentCore's. `*` would also match the secret of a provider whose name starts with this one's.
 */
const SECRET_ENDINGS = ["??????", "????????-??????"];

export function wireCredentials({ credentials, target }: ToolSpec, gateway: Owner, spec: GatewaySpec): SignIn {
  switch (credentials.type) {
    case "NONE":
      return { grants: [] };
    case "GATEWAY_IAM_ROLE":
      return { credentials: { gatewayIamRole: {} }, grants: [] };
    case "SIGV4":
      return {
        credentials: inputs(
          whenKnown(credentials.signing, (signing) => signing && { gatewayIamRole: inputs(signing) }),
        ) as SignIn["credentials"],
        grants: target.url ? grantsToCall(target.url, gateway.context) : [],
      };
    case "API_KEY": {
      const { type, provider, location, parameterName, prefix } = credentials;
      const { providerArn, ...access } = useProvider(provider, type, gateway, spec);
      const placement = {
        credentialLocation: location,
        credentialParameterName: parameterName,
        credentialPrefix: prefix,
      };
      return { ...access, credentials: { apiKey: { providerArn, ...inputs(placement) } } };
    }
    case "OAUTH": {
      const { type, provider, customParameters = {}, ...grant } = credentials;
      const { providerArn, ...access } = useProvider(provider, type, gateway, spec);
      const oauth = { providerArn, ...inputs({ ...grant, customParameters: unlessEmpty(customParameters) }) };
      return { ...access, credentials: { oauth } };
    }
  }
}

function useProvider(
  link: ProviderLink,
  type: keyof typeof VAULT_ACCESS,
  gateway: Owner,
  spec: GatewaySpec,
): SignIn & { providerArn: pulumi.Input<string> } {
  const { context } = gateway;
  // What follows `token-vault/` in the provider's ARN: the vault, the folder and the name.
  const path =
    "key" in link
      ? `default/${VAULT_FOLDERS[type]}/${providerName(link, context)}`
      : whenKnown(link.arn, (arn) => arn.slice(arn.indexOf("/") + 1));
  const arnOf = (service: string, resource: (parts: string[]) => string): Resource =>
    inScope(path, context, (known) => ownArn(service, resource(known.split("/"))));

  const { identify, fetch, secrets } = VAULT_ACCESS[type];
  const identity = workloadIdentityArns(gatewayName(spec, gateway));
  const vault = arnOf("bedrock-agentcore", ([name]) => `token-vault/${name}`);
  const provider = arnOf("bedrock-agentcore", (parts) => `token-vault/${parts.join("/")}`);
  // No other name starts with that of a created provider, which ends in a hash.
  const secret = ("key" in link ? ["*"] : SECRET_ENDINGS).map((ending) =>
    arnOf(
      "secretsmanager",
      (parts) => `secret:bedrock-agentcore-identity!${parts[0]}/${secrets}/${parts[2]}-${ending}`,
    ),
  );
  const forCaller = spec.authorizer.type === "CUSTOM_JWT" ? ["GetWorkloadAccessTokenForJWT"] : [];
  const grants = [
    allow(agentCore(...identify, ...forCaller), identity),
    allow(agentCore(...fetch), [...identity, vault, provider]),
    allow(["secretsmanager:GetSecretValue"], secret),
  ];
  if (!("key" in link)) return { grants, providerArn: existingArn(link, gateway) };
  const providerArn = context.scope.apply(agentCoreArn(`token-vault/${String(path)}`));
  return { grants, providerArn, provider: credentialOf(link, context).resource };
}

function existingArn({ arn, site }: Extract<ProviderLink, { arn: unknown }>, gateway: Owner): pulumi.Input<string> {
  const checked = site.whenKnown(gather({ arn, scope: defer<Scope>(gateway.context.scope) }), (known, at) => {
    const { account, region } = known.scope;
    const own = parseArn(known.arn);
    if (own.account !== account || own.region !== region) {
      at.error(`must be in the gateway's account and region, ${account} and ${region}. Create the provider there.`);
    }
    return known.arn;
  });
  return inputs(checked);
}
