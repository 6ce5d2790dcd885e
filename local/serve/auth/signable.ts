import type { SignatureV4 } from "@smithy/signature-v4";

type Signable = Parameters<SignatureV4["presign"]>[0];

/** A request in the form that the SigV4 library takes. `host` is the URL's unless the headers have one. */
export function signable(method: string, url: URL, headers: Record<string, string>, body?: unknown): Signable {
  const { protocol, host, hostname, pathname: path, searchParams } = url;
  const query = Object.fromEntries([...searchParams.keys()].map((name) => [name, searchParams.getAll(name)]));
  return { method, protocol, hostname, path, query, headers: { host, ...headers }, body };
}
