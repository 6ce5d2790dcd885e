import { type Payload, readPayload } from "../../s3";
import { httpTool } from "../http/tool";
import type { TargetKind } from "../kind";
import { endpointsOf, parseDocument } from "./document";
import { operationOf } from "./operations";

export const openApiTools: TargetKind<Payload> = async (payload, site) => {
  const document = parseDocument(readPayload(site.plane.store, payload));
  return endpointsOf(document)
    .filter(({ operationId }) => operationId)
    .map((endpoint) => httpTool(operationOf(document, endpoint), site));
};
