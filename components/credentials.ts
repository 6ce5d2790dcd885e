import { AgentcoreApiKeyCredentialProvider } from "@pulumi/aws/bedrock/agentcoreApiKeyCredentialProvider";
import { AgentcoreOauth2CredentialProvider } from "@pulumi/aws/bedrock/agentcoreOauth2CredentialProvider";
import * as pulumi from "@pulumi/pulumi";
import type { CredentialSpec } from "../tree/credentials";
import type { Later } from "../tree/later";
import type { Context, Owner } from "./context";
import { inputs } from "./inputs";
import { dashed } from "./names";

/** A provider that was created from `credentials`. */
export interface Credential {
  readonly name: pulumi.Output<string>;
  readonly arn: pulumi.Output<string>;
  /** For an OAuth2 client: the redirect URI to register with the vendor. */
  readonly callbackUrl?: pulumi.Output<string>;
  /** The `aws.bedrock.AgentcoreApiKeyCredentialProvider` or `AgentcoreOauth2CredentialProvider`. */
  readonly resource: pulumi.CustomResource;
}

type OAuthSpec = Extract<CredentialSpec, { type: "OAUTH" }>;

/** The other vendors share `includedOauth2ProviderConfig`. */
const VENDORS_WITH_OWN_BLOCK = [
  "Atlassian",
  "Custom",
  "Github",
  "Google",
  "Linkedin",
  "Microsoft",
  "Salesforce",
  "Slack",
];

const ownerOf = (spec: CredentialSpec, context: Context): Owner => context.root.entry("credential", spec.key);

const secret = (value: Later<string>): pulumi.Output<string> => pulumi.secret(inputs(value));

/** @internal AWS cannot change the vendor. With it in the name, a replacement never clashes with the old provider. */
export function providerName(spec: CredentialSpec, context: Context): string {
  return ownerOf(spec, context).physicalName(dashed(64), spec.type === "OAUTH" ? spec.vendor : null);
}

/** @internal The provider for an entry of `credentials`, created on first use. */
export function credentialOf(spec: CredentialSpec, context: Context): Credential {
  return context.once(spec, () => {
    const owner = ownerOf(spec, context);
    const common = { name: providerName(spec, context), tags: inputs(spec.tags) };
    if (spec.type === "API_KEY") {
      const args = { ...common, apiKey: secret(spec.apiKey) };
      const resource = new AgentcoreApiKeyCredentialProvider(owner.name, args, owner.options());
      return { name: resource.name, arn: resource.credentialProviderArn, resource };
    }
    const resource = new AgentcoreOauth2CredentialProvider(
      owner.name,
      { ...common, credentialProviderVendor: `${spec.vendor}Oauth2`, oauth2ProviderConfig: vendorConfig(spec) },
      owner.options({ additionalSecretOutputs: ["oauth2ProviderConfig"] }),
    );
    return { name: resource.name, arn: resource.credentialProviderArn, callbackUrl: resource.callbackUrl, resource };
  });
}

function vendorConfig(spec: OAuthSpec): Record<string, object> {
  const { vendor, discoveryUrl, tenantId, issuer, authorizationEndpoint, tokenEndpoint } = spec;
  const endpoints = { issuer, authorizationEndpoint, tokenEndpoint };
  const oauthDiscovery = discoveryUrl ? { discoveryUrl } : { authorizationServerMetadata: endpoints };
  const block = VENDORS_WITH_OWN_BLOCK.includes(vendor) ? vendor.toLowerCase() : "included";
  return {
    [`${block}Oauth2ProviderConfig`]: {
      clientId: secret(spec.clientId),
      clientSecret: secret(spec.clientSecret),
      ...inputs(vendor === "Custom" ? { oauthDiscovery } : { tenantId, ...endpoints }),
    },
  };
}
