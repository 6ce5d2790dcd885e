import { Sha256 } from "@aws-crypto/sha256-js";
import { SignatureV4 } from "@smithy/signature-v4";
import { isAllowed } from "../../iam";
import { authorizeIam, parseAmzDate } from "../auth/sigv4";
import type { HttpRequest, Reply } from "../http";
import type { Plane } from "../plane";

const GET = "s3:GetObject";

/** What deployed code has put, by ARN. It lasts as long as the server that it was put on. */
const stored = new WeakMap<Plane["sandbox"], Map<string, Reply>>();

function failure(status: number, code: string, message: string): Reply {
  const text = message.replace(/[<&]/g, (character) => `&#${character.charCodeAt(0)};`);
  const body = Buffer.from(`<Error><Code>${code}</Code><Message>${text}</Message></Error>`);
  return { status, headers: { "content-type": "application/xml" }, body };
}

/** PutObject, and GetObject by a signed request or a presigned link. */
export async function answerObject(plane: Plane, request: HttpRequest, arn: string): Promise<Reply> {
  const refusal = await refusalOf(plane, request, arn);
  if (refusal) return failure(403, "AccessDenied", refusal);
  const objects = stored.get(plane.sandbox) ?? new Map<string, Reply>();
  if (request.method === "GET") return objects.get(arn) ?? failure(404, "NoSuchKey", "The key does not exist.");
  const headers = { "content-type": request.headers["content-type"] ?? "binary/octet-stream" };
  stored.set(plane.sandbox, objects.set(arn, { status: 200, headers, body: request.body }));
  return { status: 200 };
}

async function refusalOf(plane: Plane, request: HttpRequest, arn: string): Promise<string | undefined> {
  const isGet = request.method === "GET";
  if (isGet && request.url.searchParams.has("X-Amz-Signature")) return linkRefusal(plane, request, arn);
  const verdict = await authorizeIam(plane, request, { arn, action: isGet ? GET : "s3:PutObject" });
  return "reason" in verdict ? verdict.reason : undefined;
}

async function linkRefusal(
  { identities, store }: Plane,
  request: HttpRequest,
  arn: string,
): Promise<string | undefined> {
  const { url, headers } = request;
  const { "X-Amz-Signature": signature, ...query } = Object.fromEntries(url.searchParams);
  const identity = identities.find(query["X-Amz-Credential"]?.split("/")[0] ?? "");
  if (!identity) return "The credentials were not issued by this local cloud.";
  const { credentials, roleArn } = identity;
  const signingDate = parseAmzDate(query["X-Amz-Date"]);
  const expiresIn = Number(query["X-Amz-Expires"]);
  if (!(Date.now() <= signingDate.getTime() + expiresIn * 1000)) return "The link has expired.";
  const signer = new SignatureV4({ service: "s3", region: store.place.region, credentials, sha256: Sha256 });
  const unsigned = { host: headers.host ?? "", "X-Amz-Content-Sha256": "UNSIGNED-PAYLOAD" };
  const expected = await signer.presign(
    { method: "GET", protocol: url.protocol, hostname: url.hostname, path: url.pathname, query, headers: unsigned },
    { signingDate, expiresIn },
  );
  if (expected.query?.["X-Amz-Signature"] !== signature) return "The link's signature is wrong.";
  return roleArn && !isAllowed(store, roleArn, GET, arn) ? `${roleArn} is not allowed ${GET} on ${arn}.` : undefined;
}
