import { TYPES } from "../../resources/types";
import { authorizeIam } from "../auth/sigv4";
import type { HttpRequest, Reply } from "../http";
import type { Plane } from "../plane";

interface Version {
  versionId: string;
  secretString?: string;
}

const failure = (type: string, message: string): Reply => ({ status: 400, body: { __type: type, message } });

export async function getSecretValue(plane: Plane, request: HttpRequest): Promise<Reply> {
  const { store } = plane;
  const { SecretId, VersionId } = JSON.parse(request.body.toString());
  const [secret] = ["arn", "name"].flatMap((property) =>
    store.where<{ arn: string; name: string }>(TYPES.secret, property, SecretId),
  );
  const notFound = failure("ResourceNotFoundException", "Secrets Manager can't find the specified secret.");
  if (!secret) return notFound;
  const { arn, name } = secret.state;
  const verdict = await authorizeIam(plane, request, { arn, action: "secretsmanager:GetSecretValue" });
  if ("reason" in verdict) return failure("AccessDeniedException", verdict.reason);
  const version = store
    .where<Version>(TYPES.secretVersion, "secretId", arn)
    .findLast(({ state }) => !VersionId || state.versionId === VersionId)?.state;
  if (!version) return notFound;
  return {
    status: 200,
    body: { ARN: arn, Name: name, VersionId: version.versionId, SecretString: version.secretString },
  };
}
