import { type Shape, choice, either, list, optional, record, required, text } from "./shapes";

const claimValue = text({ max: 255, format: { pattern: /^[\w.-]+$/, expected: "letters, digits and _.-" } });

const claimMatchValue = record("ClaimMatchValue", "What a claim is compared with. Give one of the two.", {
  matchValueString: optional(claimValue, "One value, for `EQUALS` and `CONTAINS`."),
  matchValueStringList: optional(list(claimValue, { min: 1 }), "Several values, for `CONTAINS_ANY`."),
});

const claimMatch = record("ClaimMatch", "A comparison with a claim.", {
  claimMatchOperator: required(
    choice(["EQUALS", "CONTAINS", "CONTAINS_ANY"], { plain: true }),
    "`EQUALS` for a `STRING` claim; `CONTAINS` or `CONTAINS_ANY` for a `STRING_ARRAY`.",
  ),
  claimMatchValue: required(claimMatchValue, "What the claim is compared with."),
});

const customClaim = record("CustomClaim", "A claim that a token must carry.", {
  inboundTokenClaimName: required(
    text({ max: 255, format: { pattern: /^[\w.:/-]+$/, expected: "letters, digits and _.:/-" } }),
    "The claim's name.",
  ),
  inboundTokenClaimValueType: required(choice(["STRING", "STRING_ARRAY"], { plain: true }), "The claim's type."),
  authorizingClaimMatchValue: required(claimMatch, "The comparison that it must pass."),
});

const values = list(text(), { min: 1, whole: true, restricts: true });

const jwt = record("Jwt", "Which tokens are let in. Give at least one rule; a token must pass every kind given.", {
  discoveryUrl: required(
    text({
      format: {
        pattern: /^https?:\/\/\S+\/\.well-known\/openid-configuration$/,
        expected: "a URL that ends in /.well-known/openid-configuration",
      },
    }),
    "The issuer's OpenID Connect discovery document.",
  ),
  allowedAudience: optional(values, "Accepted values of the `aud` claim."),
  allowedClients: optional(values, "Accepted values of the `client_id` claim."),
  allowedScopes: optional(values, "Scopes, of which a token needs one."),
  customClaims: optional(list(customClaim, { min: 1, restricts: true }), "Further claims, of which a token needs all."),
});

const type = choice(["AWS_IAM", "CUSTOM_JWT", "NONE"], { plain: true });

export const authorizer: Shape = either(
  type,
  record("Authorizer", "How callers prove who they are.", {
    type: optional(
      type,
      "The kind of proof. Defaults to `CUSTOM_JWT` when `jwt` is given, and otherwise to `AWS_IAM`.",
    ),
    jwt: optional(jwt, "The rules for `CUSTOM_JWT`."),
  }),
);
