import { once } from "node:events";
import http from "node:http";
import { exportJWK, generateKeyPair, SignJWT } from "jose";

/** An OpenID Connect issuer on loopback: `{ discoveryUrl, tokenFor(claims), close() }`. */
export async function startIssuer(audience) {
  const { publicKey, privateKey } = await generateKeyPair("ES256");
  const keys = [await exportJWK(publicKey)];
  const server = http.createServer((_, response) => response.end(JSON.stringify({ issuer, jwks_uri: issuer, keys })));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const issuer = `http://127.0.0.1:${server.address().port}`;
  return {
    discoveryUrl: `${issuer}/.well-known/openid-configuration`,
    tokenFor: (claims) =>
      new SignJWT({ sub: "user-1", iss: issuer, aud: audience, ...claims })
        .setProtectedHeader({ alg: "ES256" })
        .setExpirationTime("1h")
        .sign(privateKey),
    close: () => server.close().closeAllConnections(),
  };
}
