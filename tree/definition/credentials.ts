import { ownTags } from "./common";
import { type RecordShape, type Shape, choice, either, list, map, optional, record, text } from "./shapes";

export const CREDENTIAL_TYPES = ["GATEWAY_IAM_ROLE", "OAUTH", "API_KEY", "NONE"] as const;

/** Vendors whose endpoints differ from one customer to the next. */
export const TENANT_VENDORS: readonly string[] = [
  "Auth0",
  "Cognito",
  "CyberArk",
  "FusionAuth",
  "Okta",
  "OneLogin",
  "PingOne",
];

const PUBLIC_VENDORS = [
  "Atlassian",
  "Dropbox",
  "Facebook",
  "Github",
  "Google",
  "Hubspot",
  "Linkedin",
  "Microsoft",
  "Notion",
  "Reddit",
  "Salesforce",
  "Slack",
  "Spotify",
  "Twitch",
  "X",
  "Yandex",
  "Zoom",
];

const httpsUrl = text({ format: { pattern: /^https:\/\/\S+$/, expected: "a URL that starts with https://" } });

export const credentialProvider: RecordShape = record(
  "CredentialProvider",
  "An API key or an OAuth2 client, kept in AgentCore's token vault. Give `apiKey`, or `clientId` and `clientSecret`.",
  {
    apiKey: optional(
      text({ max: 65_536, secret: true }),
      "The API key. Always a secret in state, and updated in place.",
    ),
    clientId: optional(text({ max: 256, secret: true }), "The OAuth2 client's id."),
    clientSecret: optional(
      text({ max: 2048, secret: true }),
      "The OAuth2 client's secret. Always a secret in state, and updated in place.",
    ),
    vendor: optional(
      choice([...PUBLIC_VENDORS, ...TENANT_VENDORS, "Custom"], { plain: true }),
      "Who issues the tokens. Defaults to `Custom`. Changing it replaces the provider, and with it the callback URL.",
    ),
    discoveryUrl: optional(
      text({
        format: {
          pattern: /^https:\/\/\S+\/\.well-known\/(openid-configuration|oauth-authorization-server)$/,
          expected:
            "an https:// URL that ends in /.well-known/openid-configuration or /.well-known/oauth-authorization-server",
        },
      }),
      "Where a `Custom` vendor publishes its endpoints.",
    ),
    issuer: optional(httpsUrl, `The issuer, for ${TENANT_VENDORS.join(", ")}, or \`Custom\` without \`discoveryUrl\`.`),
    authorizationEndpoint: optional(httpsUrl, "Where users sign in. Goes with `issuer`."),
    tokenEndpoint: optional(httpsUrl, "Where tokens are requested. Goes with `issuer`."),
    tenantId: optional(text(), "The Entra tenant, for `Microsoft`."),
    tags: ownTags,
  },
);

export const toolCredentials: Shape = either(
  text({ plain: true }),
  record("ToolCredentials", "How the gateway signs in to a target.", {
    type: optional(choice(CREDENTIAL_TYPES, { plain: true }), "Defaults to what `provider` and the other keys imply."),
    provider: optional(
      text(),
      "For `OAUTH` and `API_KEY`: a key of `credentials`, or the ARN of a provider in the gateway's account and " +
        "region. An ARN that ends in `token-vault/<name>` is completed.",
    ),
    scopes: optional(list(text({ max: 128 }), { max: 100 }), "For `OAUTH`: the scopes to ask for. Defaults to none."),
    grantType: optional(
      choice(["CLIENT_CREDENTIALS", "AUTHORIZATION_CODE"], { plain: true }),
      "For `OAUTH`: act as the client, which is the default, or for a user who consents.",
    ),
    defaultReturnUrl: optional(
      text({ max: 2048, format: { pattern: /^\w+:\S+$/, expected: "a URL, such as https://example.com/signed-in" } }),
      "For `AUTHORIZATION_CODE`, which needs it: where the user's browser goes after consent.",
    ),
    customParameters: optional(
      map(text({ max: 2048 }), {
        max: 10,
        key: { pattern: /^[\w.-]{1,256}$/, expected: "up to 256 letters, digits, dots, hyphens and underscores" },
      }),
      "For `OAUTH`: more parameters for the authorization server.",
    ),
    location: optional(
      choice(["HEADER", "QUERY_PARAMETER"], { plain: true }),
      "For `API_KEY`: where the key goes. Defaults to what the OpenAPI spec says, or else `HEADER`.",
    ),
    parameterName: optional(
      text({ max: 64, format: { pattern: /^[\w!#$%&'*+.^`|~[\]-]+$/, expected: "a header's or parameter's name" } }),
      "For `API_KEY`: the header or parameter. Defaults to what the OpenAPI spec says, `x-api-key` for " +
        "`apiGateway`, or else `Authorization` with the prefix `Bearer` (`api_key` in a query).",
    ),
    prefix: optional(text({ max: 64 }), "For `API_KEY`: a word before the key, such as `Bearer`."),
    service: optional(
      text({ format: { pattern: /^[\w.-]{1,64}$/, expected: "a signing name, such as execute-api" } }),
      "For `GATEWAY_IAM_ROLE` with `openapi` or `mcp`: the service to sign for. Defaults to what the host name says.",
    ),
    region: optional(
      text({ format: { pattern: /^[a-z]+(-[a-z]+)+-\d+$/, expected: "a region, such as us-east-1" } }),
      "The region to sign for. Defaults to what the host name says, or else the gateway's.",
    ),
  }),
);
