import type { CredentialSpec } from "../credentials";
import { CREDENTIAL_TYPES } from "../definition/credentials";
import type { Tool, ToolCredentials } from "../generated/types";
import { Deferred, type Later } from "../later";
import type { Reading } from "../reading";
import type { Site } from "../site";
import { closest, quote } from "../suggest";
import { awsEndpointOf } from "./endpoint";
import type { KeyPlacement, TargetTraits } from "./target";

type Type = (typeof CREDENTIAL_TYPES)[number];
type VaultType = CredentialSpec["type"];

/** An entry of `credentials`, or the full ARN of a provider that exists. */
export type ProviderLink = CredentialSpec | { arn: Later<string>; site: Site };

export interface OAuthCredentials extends Pick<ToolCredentials, "defaultReturnUrl" | "customParameters"> {
  type: "OAUTH";
  provider: ProviderLink;
  scopes: Later<string>[];
  grantType: NonNullable<ToolCredentials["grantType"]>;
}

export interface Signing {
  service: Later<string>;
  region?: Later<string>;
}

export type CredentialsSpec =
  | { type: "NONE" }
  | { type: "GATEWAY_IAM_ROLE" }
  /** The role, signing for a service. If the URL turns out not to be AWS's, `signing` is nothing, and no credentials are sent. */
  | { type: "SIGV4"; signing: Later<Signing | undefined> }
  | ({ type: "API_KEY"; provider: ProviderLink } & KeyPlacement)
  | OAuthCredentials;

/** The ways to sign in that AWS tells apart. `SIGV4` is the role with a service, and the OAuth grants count apart. */
export type Method = Exclude<CredentialsSpec["type"], "OAUTH"> | OAuthCredentials["grantType"];

/** A target, with the key that declares it and the methods that AWS takes for its kind. */
export interface Subject extends TargetTraits {
  key: string;
  methods: readonly Method[];
}

const KEYS_BY_TYPE: Record<Type, (keyof ToolCredentials)[]> = {
  GATEWAY_IAM_ROLE: ["service", "region"],
  OAUTH: ["provider", "scopes", "grantType", "defaultReturnUrl", "customParameters"],
  API_KEY: ["provider", "location", "parameterName", "prefix"],
  NONE: [],
};

export const VAULT_FOLDERS: Record<VaultType, string> = {
  OAUTH: "oauth2credentialprovider",
  API_KEY: "apikeycredentialprovider",
};

const PROVIDER_ARN =
  /^(arn:aws[a-z-]*:(?:bedrock-agentcore|acps):[a-z0-9-]+:\d{12}:token-vault)\/(?:([\w-]+)\/(oauth2credentialprovider|apikeycredentialprovider)\/)?([\w.-]+)$/;

export function readCredentials(
  written: Tool["credentials"],
  target: Subject,
  site: Site,
  reading: Reading,
): CredentialsSpec | undefined {
  const given = typeof written === "string" ? expandShorthand(written, site, reading) : (written ?? {});
  if (!given) return undefined;
  const keys = Object.keys(given).filter((key) => key !== "type") as (keyof ToolCredentials)[];
  if (!given.type && keys.length === 0) return defaultFor(target, site);

  const { provider } = given;
  const isKey = typeof provider === "string" && !provider.startsWith("arn:");
  const providerSite = typeof written === "string" ? site : site.at("provider");
  const entry = isKey ? findEntry(provider, providerSite, reading) : undefined;
  if (isKey && !entry) return undefined;
  const type = given.type ?? entry?.type ?? impliedType(provider, keys, site);
  if (!type) return undefined;
  for (const key of keys.filter((key) => !KEYS_BY_TYPE[type].includes(key))) {
    site.at(key).error(`does not apply to ${type} credentials. Remove it, or change the type.`);
  }
  if (!isTaken(methodOf(type, given, target), target, site)) return undefined;
  if (type === "NONE") return { type };
  if (type === "GATEWAY_IAM_ROLE") return readRole(given, target, site);

  if (!provider) return site.error(`${type} needs provider: a key of credentials, or a provider's ARN.`);
  if (entry && entry.type !== type) {
    return providerSite.error(`${quote(entry.key)} holds ${entry.type} credentials, not ${type}. Change the type.`);
  }
  const link = entry ?? {
    arn: providerSite.whenKnown(provider, (arn, at) => fullArn(arn, type, at)),
    site: providerSite,
  };
  return type === "OAUTH" ? readOAuth(given, link, site) : { type, provider: link, ...placementOf(given, target) };
}

function expandShorthand(word: string, site: Site, reading: Reading): ToolCredentials | undefined {
  const type = CREDENTIAL_TYPES.find((name) => name === word.toUpperCase());
  if (!type) return { provider: word };
  if (!reading.credentials.keys.includes(word)) return { type };
  return site.error(`is both a type and a key of credentials. Write {type: ${type}} or {provider: ${word}}.`);
}

/** An unknown key is not quoted, because it may be the secret itself, put in the wrong place. */
function findEntry(key: string, site: Site, { credentials }: Reading): CredentialSpec | undefined {
  if (credentials.keys.includes(key)) return credentials.find(key, site);
  const meant = closest(key, [...credentials.keys, ...CREDENTIAL_TYPES]);
  const fix = meant ? `Did you mean ${quote(meant)}?` : "Declare the API key or OAuth2 client under credentials.";
  return site.error(`is neither a key of credentials nor a provider's ARN. ${fix}`);
}

function impliedType(
  provider: ToolCredentials["provider"],
  keys: (keyof ToolCredentials)[],
  site: Site,
): Type | undefined {
  const folder = typeof provider === "string" ? PROVIDER_ARN.exec(provider)?.[3] : undefined;
  if (folder) return folder === VAULT_FOLDERS.OAUTH ? "OAUTH" : "API_KEY";
  const fitting = CREDENTIAL_TYPES.filter((type) => keys.every((key) => KEYS_BY_TYPE[type].includes(key)));
  if (fitting.length === 1) return fitting[0];
  return site.error(`needs type, which its other keys do not settle. Use one of: ${CREDENTIAL_TYPES.join(", ")}.`);
}

function methodOf(type: Type, given: ToolCredentials, { methods }: Subject): Method {
  if (type === "OAUTH") return given.grantType ?? "CLIENT_CREDENTIALS";
  return type === "GATEWAY_IAM_ROLE" && (methods.includes("SIGV4") || given.service || given.region) ? "SIGV4" : type;
}

function isTaken(method: Method, { key, methods }: Subject, site: Site): boolean {
  if (methods.includes(method)) return true;
  const words: Partial<Record<Method, string>> = {
    SIGV4: "GATEWAY_IAM_ROLE with a service or region",
    CLIENT_CREDENTIALS: "OAUTH with CLIENT_CREDENTIALS",
    AUTHORIZATION_CODE: "OAUTH with AUTHORIZATION_CODE",
  };
  const [refused, ...taken] = [method, ...methods].map((name) => words[name] ?? name);
  site.error(`AWS does not take ${refused} for ${key}. Use ${taken.join(", or ")}.`);
  return false;
}

function defaultFor(target: Subject, site: Site): CredentialsSpec {
  const { methods, url, securitySchemes = [] } = target;
  if (!methods.includes("SIGV4")) return { type: "GATEWAY_IAM_ROLE" };
  if (securitySchemes.length > 0) {
    const names = securitySchemes.map(quote).join(", ");
    site.warn(`is not set, but the spec asks for the security scheme ${names}. Set it, to NONE if that is meant.`);
  }
  const signing = url && site.whenKnown(url, signingFor);
  return signing ? { type: "SIGV4", signing } : { type: "NONE" };
}

function signingFor(url: string, site: Site): Signing | undefined {
  const endpoint = awsEndpointOf(url);
  if (endpoint?.service === "lambda") {
    site.warn(
      "signs with the gateway's role, but a function URL does not say which function to grant. Allow " +
        "lambda:InvokeFunctionUrl and lambda:InvokeFunction in the gateway's role.statements and set service: lambda, " +
        "or set NONE for a public URL.",
    );
  }
  return endpoint && { service: endpoint.service, region: endpoint.region };
}

function readRole({ service, region }: ToolCredentials, target: Subject, site: Site): CredentialsSpec {
  if (!target.methods.includes("SIGV4")) return { type: "GATEWAY_IAM_ROLE" };
  // What is given stays known at a first preview, even if the URL is not.
  const url = service && region && target.url instanceof Deferred ? "" : (target.url ?? "");
  const signing = site.whenKnown(url, (known, at) => {
    if (service) return { service, region: region ?? awsEndpointOf(known)?.region };
    const inferred = signingFor(known, at);
    if (inferred) return { ...inferred, region: region ?? inferred.region };
    return at.error(
      "GATEWAY_IAM_ROLE needs service here, such as execute-api. For an API that takes no SigV4, use NONE.",
    );
  });
  return { type: "SIGV4", signing };
}

function fullArn(arn: string, type: VaultType, site: Site): string {
  const wanted = VAULT_FOLDERS[type];
  const [, start, vault = "default", folder = wanted, name] = PROVIDER_ARN.exec(arn) ?? [];
  if (!start || folder !== wanted) {
    site.error(
      `must be the ARN of an ${type} provider: arn:aws:bedrock-agentcore:<region>:<account>:token-vault/default/${wanted}/<name>.`,
    );
  }
  return `${start}/${vault}/${folder}/${name}`;
}

function readOAuth(given: ToolCredentials, provider: ProviderLink, site: Site): OAuthCredentials {
  const { scopes = [], grantType = "CLIENT_CREDENTIALS", defaultReturnUrl, customParameters } = given;
  if (grantType === "AUTHORIZATION_CODE" && !defaultReturnUrl) {
    site.error("AUTHORIZATION_CODE needs defaultReturnUrl, the page that a user returns to after consenting.");
  } else if (grantType === "CLIENT_CREDENTIALS" && defaultReturnUrl) {
    site
      .at("defaultReturnUrl")
      .warn("has no effect on client credentials. Set grantType to AUTHORIZATION_CODE, or remove it.");
  }
  return { type: "OAUTH", provider, scopes: [...new Set(scopes)], grantType, defaultReturnUrl, customParameters };
}

const USUAL_PLACEMENTS: Record<KeyPlacement["location"], KeyPlacement> = {
  HEADER: { location: "HEADER", parameterName: "Authorization", prefix: "Bearer" },
  QUERY_PARAMETER: { location: "QUERY_PARAMETER", parameterName: "api_key" },
};

function placementOf(given: ToolCredentials, { keyPlacement: own }: Subject): KeyPlacement {
  const { parameterName } = given;
  const isOwn = parameterName === undefined || parameterName === own?.parameterName;
  const location = given.location ?? (isOwn ? own?.location : undefined) ?? "HEADER";
  // AWS trims the prefix, so an untrimmed one would show as a change on every preview.
  const prefix = typeof given.prefix === "string" ? given.prefix.trim() || undefined : given.prefix;
  if (parameterName) return { location, parameterName, prefix };
  const usual = own?.location === location ? own : USUAL_PLACEMENTS[location];
  return { ...usual, prefix: prefix ?? usual.prefix };
}
