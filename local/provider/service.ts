import * as grpc from "@grpc/grpc-js";
import { PluginInfo } from "@pulumi/pulumi/proto/plugin_pb";
import * as proto from "@pulumi/pulumi/proto/provider_pb";
import { Empty } from "google-protobuf/google/protobuf/empty_pb";
import { type JavaScriptValue, Struct } from "google-protobuf/google/protobuf/struct_pb";
import type { Declaration, LocalCloud } from "../cloud";
import { CloudError } from "../resources/errors";
import { TYPES } from "../resources/types";
import type { Properties } from "../store";
import { outputsOf, recalledOutputs } from "../values/outputs";
import { filterValues, reveal } from "../values/wire";
import { check, MADE_UP } from "./check";
import { diff } from "./diff";
import { GatewayLoad } from "./gateway-load";

interface ResourceRequest {
  getType(): string;
  getName(): string;
}

const fromStruct = (struct?: Struct): Properties => struct?.toJavaScript() ?? {};
const inputsFrom = (struct?: Struct): Properties => filterValues(fromStruct(struct), (_, key) => key !== MADE_UP);

/** The round trip drops `undefined`, which protobuf cannot carry. */
const toStruct = (properties: Properties): Struct =>
  Struct.fromJavaScript(JSON.parse(JSON.stringify(properties)) as Record<string, JavaScriptValue>);

/** `peer` tells providers apart: the engine opens a connection for each one, default or explicit. */
function handler<Request, Response>(
  answer: (request: Request, peer: string) => Response | Promise<Response>,
): grpc.handleUnaryCall<Request, Response> {
  return async (call, respond) => {
    try {
      respond(null, await answer(call.request, call.getPeer()));
    } catch (error) {
      const details = error instanceof CloudError ? error.message : `The local cloud failed: ${(error as Error).stack}`;
      respond({ code: grpc.status.UNKNOWN, details });
    }
  };
}

/** Pulumi's ResourceProvider service. The engine has defaults for the calls that are left out. */
export function providerService(cloud: LocalCloud, pulumiPackage: string): grpc.UntypedServiceImplementation {
  const regions = new Map<string, string | undefined>();
  const load = new GatewayLoad();

  const declared = (request: ResourceRequest, inputs: Struct | undefined, peer: string): Declaration => ({
    type: request.getType(),
    name: request.getName(),
    inputs: inputsFrom(inputs),
    region: regions.get(peer) ?? cloud.store.place.region,
  });

  const write = async <Result>({ type, inputs }: Declaration, operation: () => Result): Promise<Result> =>
    type === TYPES.target ? load.run(reveal(inputs).gatewayIdentifier as string, operation) : operation();

  return {
    attach: handler(() => new Empty()),
    cancel: handler(() => new Empty()),
    // The engine warns of a plugin that is older than the SDK, and this one stands in for every version.
    getPluginInfo: handler(() => new PluginInfo().setVersion("999.0.0")),

    getSchema: handler(async () => {
      const { schemaOf } = await import("./schema.js");
      return new proto.GetSchemaResponse().setSchema(schemaOf(pulumiPackage));
    }),

    configure: handler((request: proto.ConfigureRequest, peer) => {
      regions.set(peer, reveal(fromStruct(request.getArgs())).region as string | undefined);
      return new proto.ConfigureResponse().setAcceptsecrets(true).setSupportspreview(true);
    }),

    invoke: handler((request: proto.InvokeRequest, peer) => {
      const result = cloud.invoke(request.getTok(), fromStruct(request.getArgs()), regions.get(peer));
      return new proto.InvokeResponse().setReturn(toStruct(result));
    }),

    check: handler((request: proto.CheckRequest, peer) => {
      const declaration = declared(request, request.getNews(), peer);
      const { inputs, violations } = check(declaration, fromStruct(request.getOlds()), request.getRandomseed_asU8());
      // Given a property, the engine would print its value, which may be a secret.
      const failures = violations.map(({ path, reason }) => new proto.CheckFailure().setReason(`${path} ${reason}`));
      return new proto.CheckResponse().setInputs(toStruct(inputs)).setFailuresList(failures);
    }),

    diff: handler((request: proto.DiffRequest) =>
      diff(request.getType(), inputsFrom(request.getOldInputs()), inputsFrom(request.getNews())),
    ),

    create: handler(async (request: proto.CreateRequest, peer) => {
      const declaration = declared(request, request.getProperties(), peer);
      const { id, state } = request.getPreview()
        ? { id: "", state: cloud.preview(declaration) }
        : await write(declaration, () => cloud.create(declaration));
      return new proto.CreateResponse().setId(id).setProperties(toStruct(outputsOf(state, declaration.inputs)));
    }),

    update: handler(async (request: proto.UpdateRequest, peer) => {
      const declaration = declared(request, request.getNews(), peer);
      const state = request.getPreview()
        ? cloud.preview(declaration, request.getId())
        : await write(declaration, () => cloud.update(request.getId(), declaration).state);
      return new proto.UpdateResponse().setProperties(toStruct(outputsOf(state, declaration.inputs)));
    }),

    read: handler((request: proto.ReadRequest) => {
      const resource = cloud.store.get(request.getType(), request.getId());
      const response = new proto.ReadResponse();
      if (!resource) return response;
      // A refresh sends the inputs that it knows. A lookup or an import has none.
      const known = fromStruct(request.getInputs());
      const isRefresh = Object.keys(known).length > 0;
      const outputs = isRefresh
        ? outputsOf(resource.state, inputsFrom(request.getInputs()))
        : recalledOutputs(resource);
      const inputs = isRefresh ? known : filterValues(outputs, (_, key) => key in resource.inputs);
      return response.setId(resource.id).setProperties(toStruct(outputs)).setInputs(toStruct(inputs));
    }),

    delete: handler(async (request: proto.DeleteRequest, peer) => {
      const declaration = declared(request, request.getProperties(), peer);
      await write(declaration, () => cloud.delete(declaration.type, request.getId()));
      return new Empty();
    }),
  };
}
