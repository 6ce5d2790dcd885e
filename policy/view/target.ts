import { load } from "js-yaml";
import type { Resource } from "./resource";
import type { Stack } from "./stack";
import { Undecided, type Value } from "./value";

export type CredentialType = "GATEWAY_IAM_ROLE" | "OAUTH" | "API_KEY" | "CALLER_IAM_CREDENTIALS" | "JWT_PASSTHROUGH";

export interface Credential {
  type: CredentialType;
  /** The two providers agree on the keys in here. */
  settings: Value;
}

/** `@pulumi/aws` has a key for each type. `@pulumi/aws-native` has the type's name, and settings under another key. */
const SPELLINGS: [type: CredentialType, aws: string, native: string][] = [
  ["GATEWAY_IAM_ROLE", "gatewayIamRole", "iamCredentialProvider"],
  ["OAUTH", "oauth", "oauthCredentialProvider"],
  ["API_KEY", "apiKey", "apiKeyCredentialProvider"],
  ["CALLER_IAM_CREDENTIALS", "callerIamCredentials", "iamCredentialProvider"],
  ["JWT_PASSTHROUGH", "jwtPassthrough", ""],
];

/** What the gateway presents to a target. AWS allows one at most. */
export function credentialOf({ inputs }: Resource): Credential | undefined {
  const native = inputs.at("credentialProviderConfigurations.0");
  const nativeType = native.at("credentialProviderType").text();
  for (const [type, awsKey, nativeKey] of SPELLINGS) {
    if (type === nativeType) return { type, settings: native.at(`credentialProvider.${nativeKey}`) };
    const settings = inputs.at("credentialProviderConfiguration").at(awsKey);
    if (settings.exists()) return { type, settings };
  }
  return undefined;
}

/** The settings of a target's credential, if it has this type. */
export function settingsOf(target: Resource, type: CredentialType): Value | undefined {
  const credential = credentialOf(target);
  return credential?.type === type ? credential.settings : undefined;
}

/** The key that tells what a target is, such as `mcp.lambda`. */
export function targetKindOf({ inputs }: Resource): string | undefined {
  const isSet = ([, value]: [string, Value]): boolean => value.isGiven || value.isUnknown;
  const [protocol, kinds] = inputs.at("targetConfiguration").entries().find(isSet) ?? [];
  const [kind] = kinds?.entries().find(isSet) ?? [];
  return kind && `${protocol}.${kind}`;
}

export function gatewayOf(target: Resource, stack: Stack): Resource {
  const [gateway, another] = stack.find("gateway", target, target.inputs.at("gatewayIdentifier"));
  if (another) throw new Undecided("its gatewayIdentifier may be that of several gateways");
  if (!gateway) throw new Undecided("its gateway is not in this stack");
  return gateway;
}

/** The URLs that a target sends requests to. Targets that name an AWS resource have none. */
export function endpointsOf(target: Resource, stack: Stack): Value[] {
  const configuration = target.inputs.at("targetConfiguration");
  const schema = configuration.at("mcp.openApiSchema");
  if (schema.exists()) return serversOf(openApiOf(schema, target, stack));
  return configuration.at("mcp.mcpServer.endpoint", "http.passthrough.endpoint", "inference.provider.endpoint").items();
}

function openApiOf(schema: Value, target: Resource, stack: Stack): Value {
  const inline = schema.at("inlinePayload.payload", "inlinePayload");
  if (inline.exists()) return inline.document(parseOpenApi);
  const [object, another] = stack.find("object", target, schema.at("s3.uri"));
  const content = another ? undefined : object?.inputs.at("content");
  if (!content?.exists()) throw new Undecided("its OpenAPI document is not the content of an S3 object in this stack");
  return content.document(parseOpenApi);
}

function parseOpenApi(text: string): unknown {
  const trimmed = text.trimStart();
  return trimmed.startsWith("{") ? JSON.parse(trimmed) : load(text);
}

/** A path or an operation may have servers of its own. */
function serversOf(document: Value): Value[] {
  const childrenOf = (value: Value): Value[] => value.entries().map(([, child]) => child);
  const paths = childrenOf(document.at("paths"));
  const servers = [document, ...paths, ...paths.flatMap(childrenOf)].flatMap((it) => it.at("servers").items());
  return servers.flatMap(urlsOf);
}

/** A caller may set a variable to any value of its `enum`. Each is tried with the defaults of the others. */
function urlsOf(server: Value): Value[] {
  const variables = new Map(server.at("variables").entries());
  const choices = [...variables].flatMap(([name, variable]) =>
    variable
      .at("enum")
      .texts()
      .map((value) => new Map([[name, value]])),
  );
  return [new Map<string, string>(), ...choices].map((chosen) => {
    const valueOf = (whole: string, name: string): string =>
      chosen.get(name) ?? variables.get(name)?.at("default").text() ?? whole;
    return server.at("url").document((url) => url.replace(/\{([^{}]*)\}/g, valueOf));
  });
}
