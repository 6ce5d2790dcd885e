import { localAgentUrl } from "../agents/routes";
import { messageOf } from "../errors";
import { regionOf } from "../gateway/resources";
import type { TargetSite } from "../targets/kind";
import { conceal } from "./conceal";
import { accessToken } from "./oauth";
import { type Attach, type OutboundRequest, send, setQuery } from "./send";
import { readApiKey } from "./vault";

/** What a kind of target settles for itself where its credentials do not say. */
export interface CredentialDefaults {
  signingService?: string;
  apiKeyName?: string;
}

/** One conversation with the server behind a target, under the target's credentials. */
export class Upstream {
  private readonly secrets = new Set<string>();

  constructor(
    private readonly site: TargetSite,
    private readonly defaults: CredentialDefaults = {},
  ) {}

  async send(given: OutboundRequest, signal: AbortSignal): Promise<Response> {
    const request = { ...given, url: localAgentUrl(this.site.plane, given.url) ?? given.url };
    const attach = await this.credentialFor(request);
    return send(request, signal, attach).catch((error: unknown) => {
      // `Headers` quotes a value that it refuses.
      throw error instanceof TypeError ? new Error(this.conceal(messageOf(error))) : error;
    });
  }

  /** Servers often quote the credential that they refuse, so all that they say of a failure passes through here. */
  conceal(text: string): string {
    return conceal(text, [...this.secrets]);
  }

  private async credentialFor(request: OutboundRequest): Promise<Attach | undefined> {
    const { site, defaults } = this;
    const { apiKey, oauth, gatewayIamRole } = site.target.credentialProviderConfiguration ?? {};
    if (apiKey) {
      const key = readApiKey(site, apiKey.providerArn);
      this.secrets.add(key);
      const value = [apiKey.credentialPrefix?.trim(), key].filter(Boolean).join(" ");
      const name = apiKey.credentialParameterName ?? defaults.apiKeyName ?? "Authorization";
      if (apiKey.credentialLocation === "QUERY_PARAMETER") return ({ url }) => setQuery(url, name, [value]);
      return ({ headers }) => headers.set(name, value);
    }
    if (oauth) {
      const token = await accessToken(site, oauth);
      this.secrets.add(token);
      return ({ headers }) => headers.set("authorization", `Bearer ${token}`);
    }
    if (!gatewayIamRole) return undefined;
    const { service = defaults.signingService ?? "", region = regionOf(site.gateway) } = gatewayIamRole;
    const credentials = site.plane.identities.credentialsFor(site.gateway.state.roleArn);
    this.secrets.add(credentials.sessionToken ?? "");
    return (await import("./signing.js")).signer(site, request, service, region, credentials);
  }
}
