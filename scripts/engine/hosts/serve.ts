import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import net from "node:net";
import * as grpc from "@grpc/grpc-js";
import { type ILanguageRuntimeServer, LanguageRuntimeService } from "@pulumi/pulumi/proto/language_grpc_pb";
import { PluginInfo } from "@pulumi/pulumi/proto/plugin_pb";
import { refuseProbe } from "./probe";

/** The engine passes its own address as a language host's last argument. */
export const engineAddress: string = process.argv.at(-1) ?? "";

/** Serves a language host on loopback and prints its port. The engine does without the calls that are left out. */
export function serveLanguage(calls: Partial<ILanguageRuntimeServer>): void {
  const server = new grpc.Server({ "grpc.max_receive_message_length": -1 });
  server.addService(LanguageRuntimeService, { getPluginInfo: unary(() => new PluginInfo()), ...calls });
  const injector = server.createConnectionInjector(grpc.ServerCredentials.createInsecure());
  const listener = net.createServer({ noDelay: true }).once("connection", (first) => {
    refuseProbe(first);
    listener.on("connection", (connection) => injector.injectConnection(connection));
  });
  listener.listen(0, "127.0.0.1", () => process.stdout.write(`${(listener.address() as net.AddressInfo).port}\n`));
  // A host has a process group of its own, so it would outlive an engine that is killed. Pulumi's hosts watch too.
  const engine = process.ppid;
  setInterval(() => process.ppid !== engine && process.exit(1), 1000).unref();
}

export function unary<Request, Response>(
  answer: (request: Request) => Response | Promise<Response>,
): grpc.handleUnaryCall<Request, Response> {
  return async (call, respond) => {
    try {
      respond(null, await answer(call.request));
    } catch (error) {
      respond(error as Error);
    }
  };
}

/** Ends the stream when `answer` is done, with its error if it throws. */
export function streaming<Request, Response>(
  answer: (call: grpc.ServerWritableStream<Request, Response>) => Promise<void>,
): grpc.handleServerStreamingCall<Request, Response> {
  return (call) =>
    answer(call).then(
      () => call.end(),
      (error: unknown) => call.emit("error", error),
    );
}

interface OutputMessage {
  setStdout(bytes: Uint8Array): this;
  setStderr(bytes: Uint8Array): this;
}

/** Streams a process's output to the engine, stops it when the engine hangs up, and gives its exit status. */
export function relay<Request, Response extends OutputMessage>(
  child: ChildProcess,
  call: grpc.ServerWritableStream<Request, Response>,
  Message: new () => Response,
): Promise<number> {
  child.stdout?.on("data", (bytes: Buffer) => call.write(new Message().setStdout(bytes)));
  child.stderr?.on("data", (bytes: Buffer) => call.write(new Message().setStderr(bytes)));
  call.on("cancelled", () => child.kill());
  return exitStatus(child);
}

export async function exitStatus(child: ChildProcess): Promise<number> {
  const [status] = (await once(child, "close")) as [number | null];
  return status ?? 1;
}
