import { TYPES } from "../../resources/types";
import type { Store, StoredResource } from "../../store";
import type { AuthorizerConfiguration } from "../auth/verdict";

export type Gateway = StoredResource<{
  gatewayArn: string;
  name: string;
  roleArn: string;
  authorizerType: string;
  authorizerConfiguration?: AuthorizerConfiguration;
  exceptionLevel?: string;
  policyEngineConfiguration?: { arn: string; mode: string };
  interceptorConfigurations?: {
    interceptionPoints: string[];
    interceptor: { lambda: { arn: string } };
    inputConfiguration?: { passRequestHeaders: boolean };
  }[];
  protocolConfiguration?: { mcp?: { instructions?: string; searchType?: string; supportedVersions?: string[] } };
}>;

export interface OauthCredentials {
  providerArn: string;
  scopes: string[];
  customParameters?: Record<string, string>;
  grantType?: string;
  defaultReturnUrl?: string;
}

export interface Credentials {
  gatewayIamRole?: { service?: string; region?: string };
  oauth?: OauthCredentials;
  apiKey?: {
    providerArn: string;
    credentialLocation?: string;
    credentialParameterName?: string;
    credentialPrefix?: string;
  };
  callerIamCredentials?: object;
  jwtPassthrough?: object;
}

export interface Target {
  name: string;
  targetId: string;
  credentialProviderConfiguration?: Credentials;
  /** One entry, whose key is the target's kind. */
  targetConfiguration: { mcp?: Record<string, { listingMode?: string } | undefined> };
}

export function keyOf({ name }: Gateway): string {
  return name.slice(name.lastIndexOf(".") + 1);
}

export function regionOf({ state }: Gateway): string {
  return state.gatewayArn.split(":")[3] ?? "";
}

export function allGateways(store: Store): Gateway[] {
  return store.ofType(TYPES.gateway);
}

/** The gateways that a URL's segment can mean. Several components may use one key. */
export function gatewaysCalled(store: Store, segment: string): Gateway[] {
  const byId: Gateway | undefined = store.get(TYPES.gateway, segment);
  if (byId) return [byId];
  return allGateways(store).filter((gateway) => gateway.name === segment || keyOf(gateway) === segment);
}

export function targetsOf(store: Store, gateway: Gateway): Target[] {
  return store.where<Target>(TYPES.target, "gatewayIdentifier", gateway.id).map(({ state }) => state);
}
