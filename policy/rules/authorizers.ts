import { isHttps, matchesAny } from "../patterns";
import type { Rule } from "../rule";
import { type Kind, type Resource, physicalNameOf } from "../view/resource";
import type { Value } from "../view/value";

const JWT_KINDS: Kind[] = ["gateway", "runtime", "harness", "registry"];

const jwtOf = ({ inputs }: Resource): Value => inputs.at("authorizerConfiguration.customJwtAuthorizer");
const audiencesOf = (jwt: Value): Value => jwt.at("allowedAudiences", "allowedAudience");
const hasMembers = (list: Value): boolean => list.exists() && list.items().length > 0;

/** `AUTHENTICATE_ONLY` lets in whoever has an AWS account. */
export const isOpen = ({ inputs }: Resource): boolean =>
  ["NONE", "AUTHENTICATE_ONLY"].includes(inputs.at("authorizerType").text() ?? "");

export const gatewayAuthorizerRequired: Rule = {
  name: "gateway-authorizer-required",
  description: "A gateway authorizes its callers.",
  fix: "Use `AWS_IAM` or `CUSTOM_JWT`, or add the gateway's name to this rule's `allowedGateways`.",
  level: "mandatory",
  severity: "high",
  control: "BedrockAgentCore.2",
  options: {
    allowedGateways: "Gateways that may be `NONE` or `AUTHENTICATE_ONLY`: logical names, names in AWS, or globs.",
  },
  kinds: ["gateway"],
  check(gateway, { options: { allowedGateways = [] }, fail }) {
    const names = [gateway.name, physicalNameOf(gateway) ?? gateway.name];
    if (names.some((name) => matchesAny(name, allowedGateways))) return;
    if (isOpen(gateway)) fail(`is open, as its authorizer is ${gateway.inputs.at("authorizerType").text()}`);
  },
};

export const jwtDiscoveryHttps: Rule = {
  name: "jwt-discovery-https",
  description: "A JWT authorizer fetches its issuer's keys over HTTPS.",
  fix: "Start `discoveryUrl` with `https://`.",
  level: "mandatory",
  severity: "critical",
  kinds: JWT_KINDS,
  check(resource, { fail }) {
    const url = jwtOf(resource).at("discoveryUrl").text();
    if (url !== undefined && !isHttps(url)) fail("has a discovery URL that is not HTTPS");
  },
};

export const jwtBindingRequired: Rule = {
  name: "jwt-binding-required",
  description: "A JWT authorizer asks for an audience, a client, a scope or a claim.",
  fix: "List the allowed audiences, clients or scopes, or add a custom claim.",
  level: "mandatory",
  severity: "high",
  kinds: JWT_KINDS,
  check(resource, { fail }) {
    const jwt = jwtOf(resource);
    if (!jwt.exists() && resource.inputs.at("authorizerType").knownText !== "CUSTOM_JWT") return;
    const lists = [audiencesOf(jwt), jwt.at("allowedClients"), jwt.at("allowedScopes"), jwt.at("customClaims")];
    const knownFirst = lists.toSorted((a, b) => Number(a.isUnknown) - Number(b.isUnknown));
    if (!knownFirst.some(hasMembers)) fail("accepts every token of its issuer");
  },
};

function issuerOf(discoveryUrl: string): string {
  const url = URL.parse(discoveryUrl);
  return url ? url.origin + url.pathname.replace(/\/\.well-known\/openid-configuration$/, "") : "";
}

export const jwtIssuerAllowed: Rule = {
  name: "jwt-issuer-allowed",
  description: "A JWT authorizer trusts a listed issuer, if there is a list.",
  fix: "Use a listed issuer, or add this one to this rule's `allowedIssuers`.",
  level: "mandatory",
  severity: "high",
  options: {
    allowedIssuers:
      "Discovery URLs without `/.well-known/openid-configuration`, or globs, whose `*` stops at a `/`. " +
      "Without the option, any issuer passes.",
  },
  kinds: JWT_KINDS,
  check(resource, { options: { allowedIssuers }, fail }) {
    const url = allowedIssuers && jwtOf(resource).at("discoveryUrl").text();
    if (!allowedIssuers || url === undefined) return;
    const issuers = allowedIssuers.map((issuer) => issuer.replace(/(?<=.)\/$/, ""));
    if (!matchesAny(issuerOf(url), issuers)) fail("trusts an issuer that is not listed");
  },
};

export const cognitoClientsRequired: Rule = {
  name: "cognito-clients-required",
  description: "A Cognito authorizer lists clients, since Cognito's access tokens normally have no audience.",
  fix: "Put the app clients' ids in `allowedClients`, in place of the audiences.",
  level: "advisory",
  severity: "low",
  kinds: JWT_KINDS,
  check(resource, { fail }) {
    const jwt = jwtOf(resource);
    if (audiencesOf(jwt).items().length === 0 || hasMembers(jwt.at("allowedClients"))) return;
    const isCognito = /^https?:\/\/cognito-idp\./i.test(jwt.at("discoveryUrl").text() ?? "");
    if (isCognito) fail("lists audiences but no clients for a Cognito user pool");
  },
};
