import { createHash, createHmac } from "node:crypto";

export interface Signer {
  accessKey: string;
  secretKey: string;
  service: string;
  region: string;
}

const sha256 = (text: string): string => createHash("sha256").update(text).digest("hex");
const hmac = (key: string | Buffer, text: string): Buffer => createHmac("sha256", key).update(text).digest();

/** The headers that sign a POST of JSON. The query must hold only characters that need no escaping. */
export function signedHeaders(url: URL, body: string, signer: Signer, now: Date): Record<string, string> {
  const time = now.toISOString().replace(/[-:]|\.\d+/g, "");
  const bodyHash = sha256(body);
  const headers = { "content-type": "application/json", host: url.host, "x-content-sha256": bodyHash, "x-date": time };
  const names = Object.keys(headers).join(";");
  const lines = Object.entries(headers).map(([name, value]) => `${name}:${value}\n`);
  const query = new URLSearchParams(url.search);
  query.sort();
  const request = ["POST", url.pathname, query, lines.join(""), names, bodyHash].join("\n");
  const scope = [time.slice(0, 8), signer.region, signer.service, "request"];
  const key = scope.reduce<string | Buffer>(hmac, signer.secretKey);
  const signature = hmac(key, ["HMAC-SHA256", time, scope.join("/"), sha256(request)].join("\n")).toString("hex");
  const credential = [signer.accessKey, ...scope].join("/");
  return {
    ...headers,
    authorization: `HMAC-SHA256 Credential=${credential}, SignedHeaders=${names}, Signature=${signature}`,
  };
}
