import type { Credentials } from "../../serve/gateway/resources";
import { invalid } from "../errors";
import { exactlyOne, type Fields, has, oneOf, size, under } from "../fields";
import type { Context } from "../rules";
import { TYPES } from "../types";
import { agentcoreArn } from "./common";

const FORMS = {
  none: "no credentials",
  role: "GATEWAY_IAM_ROLE without a service",
  signingRole: "GATEWAY_IAM_ROLE with a service",
  machine: "OAUTH with client credentials",
  user: "OAUTH on behalf of a user",
  apiKey: "API_KEY",
  caller: "CALLER_IAM_CREDENTIALS",
  passthrough: "JWT_PASSTHROUGH",
};
type Form = keyof typeof FORMS;

/** The credentials that each kind of target takes. AWS documents none for the kinds that are left out. */
const MATRIX: Record<string, Form[]> = {
  lambda: ["role"],
  openApiSchema: ["none", "signingRole", "machine", "user", "apiKey"],
  smithyModel: ["role", "machine"],
  mcpServer: ["none", "signingRole", "machine", "user", "apiKey"],
  apiGateway: ["none", "role", "apiKey"],
  connector: ["role"],
  agentcoreRuntime: ["role", "signingRole", "machine", "caller", "passthrough"],
};

export const CREDENTIAL_FIELDS: Fields = {
  credentialProviderConfiguration: exactlyOne(
    "gatewayIamRole",
    "oauth",
    "apiKey",
    "callerIamCredentials",
    "jwtPassthrough",
  ),
  ...under("credentialProviderConfiguration", {
    oauth: has("providerArn", "scopes"),
    "oauth.scopes": size(0, 100),
    "oauth.scopes.*": size(1, 128),
    "oauth.customParameters": size(1, 10),
    "oauth.grantType": oneOf("CLIENT_CREDENTIALS", "AUTHORIZATION_CODE", "TOKEN_EXCHANGE"),
    apiKey: has("providerArn"),
    "apiKey.credentialLocation": oneOf("HEADER", "QUERY_PARAMETER"),
    "apiKey.credentialParameterName": size(1, 64),
    "apiKey.credentialPrefix": size(1, 64),
  }),
};

function formOf({ gatewayIamRole, oauth, apiKey, callerIamCredentials, jwtPassthrough }: Credentials): Form {
  if (gatewayIamRole) return gatewayIamRole.service ? "signingRole" : "role";
  if (oauth) return (oauth.grantType ?? "CLIENT_CREDENTIALS") === "CLIENT_CREDENTIALS" ? "machine" : "user";
  if (apiKey) return "apiKey";
  if (callerIamCredentials) return "caller";
  return jwtPassthrough ? "passthrough" : "none";
}

function verifyProvider(context: Context, type: string, kind: string, arn: string): void {
  const vault = agentcoreArn(context.place, "token-vault/");
  const [, givenKind, name] = arn.slice(vault.length).split("/");
  const isGone = context.deleted.has(arn) && context.store.where(type, "credentialProviderArn", arn).length === 0;
  if (!arn.startsWith(vault) || givenKind !== kind || !name || isGone) {
    invalid(`The credential provider ${arn} cannot be found. Its ARN must start with ${vault}default/${kind}/.`);
  }
}

export function verifyCredentials(kind: string, credentials: Credentials, context: Context): void {
  const form = formOf(credentials);
  const allowed = MATRIX[kind];
  if (allowed && !allowed.includes(form)) {
    invalid(`A ${kind} target cannot have ${FORMS[form]}. It takes: ${allowed.map((it) => FORMS[it]).join("; ")}.`);
  }
  const { oauth, apiKey } = credentials;
  if (apiKey) verifyProvider(context, TYPES.apiKeyProvider, "apikeycredentialprovider", apiKey.providerArn);
  if (oauth) verifyProvider(context, TYPES.oauthProvider, "oauth2credentialprovider", oauth.providerArn);
  if (oauth?.grantType === "AUTHORIZATION_CODE" && !oauth.defaultReturnUrl) {
    invalid("The AUTHORIZATION_CODE grant needs a defaultReturnUrl.");
  }
}
