import { createHash } from "node:crypto";
import { Sha256 } from "@aws-crypto/sha256-js";
import { SignatureV4 } from "@smithy/signature-v4";
import { isAllowed } from "../../iam";
import type { HttpRequest } from "../http";
import type { Credentials } from "./identities";
import { signable } from "./signable";
import type { Authorizer, Guarded, Refusal } from "./verdict";

type IamAuthorizer = Authorizer<Pick<Guarded, "arn" | "action">>;

const MAX_CLOCK_SKEW_MS = 5 * 60_000;
const AUTHORIZATION = /^AWS4-HMAC-SHA256 Credential=([^/]+)\/[^,]+, ?SignedHeaders=([^,]+), ?Signature=(\w+)$/;

function invalid(reason: string): Refusal {
  return { status: 401, message: "Authentication error - Invalid credentials", reason };
}

export function parseAmzDate(value: unknown): Date {
  return new Date(String(value).replace(/^(....)(..)(..T..)(..)/, "$1-$2-$3:$4:"));
}

/** Lets in whoever signs with credentials of the local cloud. */
export const authenticate: IamAuthorizer = async ({ identities, store }, request, { arn }) => {
  const { headers } = request;
  const [, accessKeyId, signedHeaders = "", signature] = AUTHORIZATION.exec(headers.authorization ?? "") ?? [];
  if (!accessKeyId) return invalid("The request is not signed with SigV4.");
  const identity = identities.find(accessKeyId);
  if (!identity || identity.credentials.sessionToken !== headers["x-amz-security-token"]) {
    return invalid("The credentials were not issued by this local cloud.");
  }
  const date = parseAmzDate(headers["x-amz-date"]);
  if (!(Math.abs(Date.now() - date.getTime()) <= MAX_CLOCK_SKEW_MS)) {
    return invalid("X-Amz-Date is missing or more than five minutes off.");
  }
  const [, , service = "", arnRegion] = arn.split(":");
  const region = arnRegion || store.place.region;
  const expected = await signatureOf(
    request,
    signedHeaders.split(";"),
    { credentials: identity.credentials, service, region },
    date,
  );
  if (signature !== expected) return invalid(`The signature is wrong. Sign for ${service} in ${region}.`);
  return identity.roleArn ? { kind: "role", roleArn: identity.roleArn } : { kind: "developer" };
};

export const authorizeIam: IamAuthorizer = async (plane, request, guarded) => {
  const verdict = await authenticate(plane, request, guarded);
  if (!("roleArn" in verdict) || isAllowed(plane.store, verdict.roleArn, guarded.action, guarded.arn)) return verdict;
  return {
    status: 403,
    message: "Authorization error - Insufficient permissions",
    reason: `${verdict.roleArn} is not allowed ${guarded.action} on ${guarded.arn}.`,
  };
};

async function signatureOf(
  { method, url, headers, body }: HttpRequest,
  signedNames: string[],
  scope: { credentials: Credentials; service: string; region: string },
  signingDate: Date,
): Promise<string | undefined> {
  const signed = Object.fromEntries(["host", ...signedNames].map((name) => [name, String(headers[name])]));
  // The signer takes this header's word for the body's hash.
  if (signed["x-amz-content-sha256"]) signed["x-amz-content-sha256"] = createHash("sha256").update(body).digest("hex");
  const signer = new SignatureV4({
    ...scope,
    uriEscapePath: scope.service !== "s3",
    sha256: Sha256,
    applyChecksum: false,
  });
  const result = await signer.sign(signable(method, url, signed, body), {
    signingDate,
    signableHeaders: new Set(signedNames),
  });
  return AUTHORIZATION.exec(result.headers.authorization ?? "")?.[3];
}
