import * as grpc from "@grpc/grpc-js";
import { ResourceProviderService } from "@pulumi/pulumi/proto/provider_grpc_pb";
import { promisify } from "node:util";
import type { LocalCloud } from "../cloud";
import { SIMULATED_PACKAGES } from "../resources";
import { providerService } from "./service";

export interface Providers {
  /** The value of `PULUMI_DEBUG_PROVIDERS` that makes the engine use these providers instead of real plugins. */
  debugProviders: string;
  close(): Promise<void>;
}

/** Pulumi's own limit on a message. */
const MAX_MESSAGE_BYTES = 400 * 1024 * 1024;

async function serve(cloud: LocalCloud, pulumiPackage: string): Promise<{ address: string; server: grpc.Server }> {
  const server = new grpc.Server({ "grpc.max_receive_message_length": MAX_MESSAGE_BYTES });
  server.addService(ResourceProviderService, providerService(cloud, pulumiPackage));
  const port = await promisify(server.bindAsync.bind(server))("127.0.0.1:0", grpc.ServerCredentials.createInsecure());
  return { address: `${pulumiPackage}:${port}`, server };
}

/** Serves the local cloud on loopback as the `aws`, `aws-native` and `docker-build` providers. */
export async function serveProviders(cloud: LocalCloud): Promise<Providers> {
  const served = await Promise.all(SIMULATED_PACKAGES.map((pulumiPackage) => serve(cloud, pulumiPackage)));
  return {
    debugProviders: served.map(({ address }) => address).join(","),
    async close() {
      for (const { server } of served) await promisify(server.tryShutdown.bind(server))();
    },
  };
}
