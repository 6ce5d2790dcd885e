import { TYPES } from "../../resources/types";
import { type HttpRequest, type Reply, problem } from "../http";
import type { Plane } from "../plane";

/** Answers the calls to AWS that shipped code makes, and resolves to nothing for any other request. */
export async function answerAws(plane: Plane, request: HttpRequest): Promise<Reply | undefined> {
  if (request.headers["x-amz-target"] === "secretsmanager.GetSecretValue") {
    return (await import("./secrets.js")).getSecretValue(plane, request);
  }
  if (request.url.pathname.startsWith("/memories/")) return (await import("./memory.js")).answerMemory(plane, request);
  if (/^\/model\/.+\/(converse|invoke)[a-z-]*$/.test(request.url.pathname)) {
    return problem(
      400,
      "The local cloud has no Bedrock models. Give the agent a model server's URL, as model.apiBase does for a harness.",
    );
  }
  const [, name = "", key] = /^\/([^/]+)\/([\w./-]+)$/.exec(request.url.pathname) ?? [];
  const bucket = plane.store.get<{ arn: string }>(TYPES.bucket, name);
  if (!bucket || !["GET", "PUT"].includes(request.method)) return undefined;
  return (await import("./s3.js")).answerObject(plane, request, `${bucket.state.arn}/${key}`);
}
