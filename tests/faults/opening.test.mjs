import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { opening } from "../../dist/components/gateway/departures.js";
import { DISCOVERY_URL } from "../support/trees.mjs";

const claim = (name) => ({ inboundTokenClaimName: name });
const JWT = { discoveryUrl: DISCOVERY_URL, allowedClients: ["a", "b"], customClaims: [claim("team")] };
const BEFORE = { version: ["CUSTOM_JWT", null], jwt: JWT, enforcesPolicies: true };

describe("a change of who gets into a gateway", () => {
  const changes = {
    "another issuer": [{ discoveryUrl: DISCOVERY_URL.replace("login", "other") }, true],
    "a further client": [{ allowedClients: ["a", "b", "c"] }, true],
    "an audience in place of the clients": [{ allowedClients: undefined, allowedAudience: ["a"] }, true],
    "another claim": [{ customClaims: [claim("role")] }, true],
    "no claim": [{ customClaims: undefined }, true],
    "the clients in another order": [{ allowedClients: ["b", "a"] }, false],
    "fewer clients": [{ allowedClients: ["b"] }, false],
    "a scope as well": [{ allowedScopes: ["read"] }, false],
    "a further claim": [{ customClaims: [claim("role"), claim("team")] }, false],
  };
  for (const [name, [change, opens]] of Object.entries(changes)) {
    it(`${opens ? "opens" : "does not open"} it with ${name}`, () => {
      assert.equal(
        opening(BEFORE, { ...BEFORE, jwt: { ...JWT, ...change } }),
        opens ? "lets other tokens in" : undefined,
      );
    });
  }

  it("does not open a gateway that is replaced", () => {
    assert.equal(opening(BEFORE, { version: ["NONE", null], enforcesPolicies: false }), undefined);
  });
});
