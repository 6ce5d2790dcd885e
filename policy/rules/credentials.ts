import type { Context, Rule } from "../rule";
import { accountsOf } from "../view/iam";
import { type Kind, type Resource, regionOf, titleOf } from "../view/resource";
import { type Credential, credentialOf, gatewayOf, settingsOf, targetKindOf } from "../view/target";
import { Undecided, type Value } from "../view/value";
import { isOpen } from "./authorizers";

interface Vault {
  kind: Kind;
  otherKind: Kind;
  arnSegment: string;
}

/** The credentials that are kept in the token vault. */
const STORED: Partial<Record<Credential["type"], Vault>> = {
  OAUTH: { kind: "OAuth provider", otherKind: "API key provider", arnSegment: "oauth2credentialprovider" },
  API_KEY: { kind: "API key provider", otherKind: "OAuth provider", arnSegment: "apikeycredentialprovider" },
};

export const noCredentialsBehindOpenGateway: Rule = {
  name: "no-credentials-behind-open-gateway",
  description: "An open gateway has no target that uses a stored API key or OAuth client.",
  fix: "Move the tool to a gateway with `AWS_IAM` or `CUSTOM_JWT`.",
  level: "mandatory",
  severity: "critical",
  kinds: ["target"],
  linked: true,
  check(target, { stack, fail }) {
    const credential = credentialOf(target);
    if (!credential || !STORED[credential.type]) return;
    const gateway = gatewayOf(target, stack);
    if (isOpen(gateway)) fail(`lends its ${credential.type} credential to anyone who calls ${titleOf(gateway)}`);
  },
};

const PROVIDER_ARN = /^arn:aws[a-z-]*:bedrock-agentcore:([a-z0-9-]+):(\d{12}):token-vault\/[\w.-]+\/(\w+)\/[\w.-]+$/;

export const credentialProviderArnValid: Rule = {
  name: "credential-provider-arn-valid",
  description: "A target's credential provider is of the right kind, and in the gateway's account and region.",
  fix:
    "Give its whole ARN: `arn:aws:bedrock-agentcore:REGION:ACCOUNT:token-vault/default/KIND/NAME`, " +
    "where KIND is `oauth2credentialprovider` or `apikeycredentialprovider`.",
  level: "mandatory",
  severity: "high",
  kinds: ["target"],
  linked: true,
  check(target, context) {
    const credential = credentialOf(target);
    const vault = credential && STORED[credential.type];
    if (!vault) return;
    const arn = credential.settings.at("providerArn");
    if (!arn.isUnknown || !checkNewProvider(target, arn, vault, context)) checkProviderArn(target, arn, vault, context);
  },
};

const WRONG_KIND = "names the wrong kind of provider for its credential";
const WRONG_REGION = "names a provider in another region";

/** Judges the resource that an unknown ARN will come from. Returns whether there is one. */
function checkNewProvider(target: Resource, arn: Value, vault: Vault, { stack, fail }: Context): boolean {
  const [provider] = [...stack.find(vault.kind, target, arn), ...stack.find(vault.otherKind, target, arn)];
  if (!provider) return false;
  const [here, there] = [regionOf(target), regionOf(provider)];
  if (provider.kind !== vault.kind) fail(WRONG_KIND);
  else if (here && there && here !== there) fail(WRONG_REGION);
  return true;
}

function checkProviderArn(target: Resource, arn: Value, vault: Vault, { stack, fail }: Context): void {
  const [, region, account, segment] = PROVIDER_ARN.exec(arn.text() ?? "") ?? [];
  if (!account) return fail("has a providerArn that is not the ARN of a credential provider");
  if (segment !== vault.arnSegment) return fail(WRONG_KIND);
  if (region !== (regionOf(target) ?? region)) return fail(WRONG_REGION);
  const gateway = gatewayOf(target, stack);
  const accounts = accountsOf(gateway, stack);
  if (accounts.length === 0) throw new Undecided("its account is not known yet, and is checked during the update");
  if (!accounts.includes(account)) return fail("names a provider in another account");
  const ownRegion = regionOf(target) ?? regionOf(gateway) ?? gateway.outputs.at("gatewayArn").text()?.split(":")[3];
  if (!ownRegion) throw new Undecided("its provider names no region");
  if (region !== ownRegion) fail(WRONG_REGION);
}

const NONE = "no credential";
const ROLE = "GATEWAY_IAM_ROLE without a service";
const SIGNING_ROLE = "GATEWAY_IAM_ROLE with a service";
const MACHINE = "OAUTH with client credentials";
const USER = "OAUTH on behalf of a user";

/** What each kind of target takes. AWS documents nothing for the kinds that are left out. */
const ACCEPTED: Partial<Record<string, string[]>> = {
  "mcp.lambda": [ROLE],
  "mcp.openApiSchema": [NONE, SIGNING_ROLE, MACHINE, USER, "API_KEY"],
  "mcp.smithyModel": [ROLE, MACHINE],
  "mcp.mcpServer": [NONE, SIGNING_ROLE, MACHINE, USER, "API_KEY"],
  "mcp.apiGateway": [NONE, ROLE, "API_KEY"],
  "mcp.connector": [ROLE],
  "http.agentcoreRuntime": [ROLE, SIGNING_ROLE, MACHINE, "CALLER_IAM_CREDENTIALS", "JWT_PASSTHROUGH"],
};

const grantOf = (oauth: Value): string => oauth.at("grantType").text() ?? "CLIENT_CREDENTIALS";

function formOf(credential: Credential | undefined): string {
  if (credential?.type === "OAUTH") return grantOf(credential.settings) === "CLIENT_CREDENTIALS" ? MACHINE : USER;
  if (credential?.type !== "GATEWAY_IAM_ROLE") return credential?.type ?? NONE;
  return credential.settings.exists() && credential.settings.at("service").items().length > 0 ? SIGNING_ROLE : ROLE;
}

export const credentialFitsTarget: Rule = {
  name: "credential-fits-target",
  description: "A target has a type of credential that AWS supports for its kind.",
  fix: "Use a credential that this kind of target takes.",
  level: "mandatory",
  severity: "medium",
  kinds: ["target"],
  check(target, { fail }) {
    const kind = targetKindOf(target);
    const accepted = ACCEPTED[kind ?? ""];
    const form = accepted && formOf(credentialOf(target));
    if (form && !accepted.includes(form)) fail(`has ${form}, but ${kind} takes only: ${accepted.join("; ")}`);
  },
};

export const oauthNoWildcardScopes: Rule = {
  name: "oauth-no-wildcard-scopes",
  description: "A target asks for OAuth scopes by name.",
  fix: "List the scopes that its tools need.",
  level: "mandatory",
  severity: "high",
  kinds: ["target"],
  check(target, { each, fail }) {
    each(settingsOf(target, "OAUTH")?.at("scopes").items() ?? [], (scope) => {
      if (scope.text()?.includes("*")) fail("asks for a scope with a wildcard");
    });
  },
};

export const oauthCodeGrantNeedsJwt: Rule = {
  name: "oauth-code-grant-needs-jwt",
  description: "The authorization code grant is used only behind a JWT gateway, which knows whose token to use.",
  fix: "Give the gateway a `CUSTOM_JWT` authorizer, or use `CLIENT_CREDENTIALS`.",
  level: "mandatory",
  severity: "high",
  kinds: ["target"],
  linked: true,
  check(target, { stack, fail }) {
    const oauth = settingsOf(target, "OAUTH");
    if (!oauth || grantOf(oauth) !== "AUTHORIZATION_CODE") return;
    const gateway = gatewayOf(target, stack);
    const isJwt = gateway.inputs.at("authorizerType").text() === "CUSTOM_JWT";
    if (!isJwt) fail(`uses AUTHORIZATION_CODE behind ${titleOf(gateway)}, which takes no JWT`);
  },
};

export const apiKeyNotInQuery: Rule = {
  name: "api-key-not-in-query",
  description: "An API key stays out of the query string, which servers and proxies log.",
  fix: "Send it in a `HEADER`, if the API allows that.",
  level: "advisory",
  severity: "medium",
  kinds: ["target"],
  check(target, { fail }) {
    const location = settingsOf(target, "API_KEY")?.at("credentialLocation").text();
    if (location === "QUERY_PARAMETER") fail("sends its API key in the query string");
  },
};
