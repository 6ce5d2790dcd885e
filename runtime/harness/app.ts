import { randomUUID } from "node:crypto";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { streamSSE } from "hono/streaming";
import { HARNESS_SETTINGS } from "../catalogue/harness";
import { messageOf } from "../errors";
import { type Deployment, type Host, loadDeployment } from "./deployment";
import { eventWriter } from "./events";
import type { Listener } from "./loop";
import { type Invocation, readBody, readInvoke, readRunSse, refusal } from "./requests";
import { type Outcome, run } from "./run";
import { asEndUser } from "./shared-oauth";

const SESSION_HEADER = "x-amzn-bedrock-agentcore-runtime-session-id";
const MAX_BODY_BYTES = 4 * 2 ** 20;
const MAX_SHARED_BODY_BYTES = 128 * 2 ** 10;

export function createApp(host: Host): Hono {
  const isShared = Boolean(host.variables[HARNESS_SETTINGS.sharedOAuth]);
  const admit = (invocation: Invocation, { req }: Context): Invocation =>
    isShared ? asEndUser(invocation, req.raw.headers) : invocation;
  let loading: Promise<Deployment> | undefined;
  let running = 0;

  async function perform(invocation: Invocation, { req }: Context, listener?: Listener): Promise<Outcome> {
    running += 1;
    try {
      return await run(await (loading ??= loadDeployment(host)), invocation, req.raw.signal, listener);
    } catch (cause) {
      // A new role may be refused its secret for a while, so the next request tries again.
      loading = undefined;
      const error = `The harness could not start: ${messageOf(cause)}`;
      console.error(error);
      return { output: "", error, artifacts: [] };
    } finally {
      running -= 1;
    }
  }

  async function reply(context: Context, request: Invocation): Promise<Response> {
    const invocation = admit(request, context);
    const { harnessName = host.variables[HARNESS_SETTINGS.name], overwrite } = invocation;
    return context.json({ harness_name: harnessName, overwrite, ...(await perform(invocation, context)) });
  }

  function stream(context: Context, request: Invocation): Response {
    const invocation = admit(request, context);
    return streamSSE(context, async (frames) => {
      let written = Promise.resolve();
      const send = (frame: object): void => {
        written = written.then(() => frames.writeSSE({ data: JSON.stringify(frame) }));
      };
      const { error } = await perform(invocation, context, eventWriter(invocation, send));
      if (error !== null) send({ error });
      await written;
    });
  }

  return new Hono()
    .use(
      bodyLimit({
        maxSize: isShared ? MAX_SHARED_BODY_BYTES : MAX_BODY_BYTES,
        onError: (context) => context.json({ error: "REQUEST_TOO_LARGE" }, 413),
      }),
    )
    .get("/ping", (context) => context.json({ status: running > 0 ? "HealthyBusy" : "Healthy" }))
    .post("/invocations", async (context) => {
      const { headers } = context.req.raw;
      const body = await readBody(context.req.raw);
      // This is the only path that AgentCore forwards, so it takes the bodies of both other routes.
      if (body.new_message ?? body.newMessage) return stream(context, readRunSse(body, headers));
      return reply(context, readInvoke(body, headers, headers.get(SESSION_HEADER) || randomUUID()));
    })
    .post("/harness/invoke", async (context) => {
      if (isShared) throw refusal(404, { detail: "With a JWT authorizer, use /invocations or /run_sse." });
      return reply(context, readInvoke(await readBody(context.req.raw), context.req.raw.headers));
    })
    .post("/run_sse", async (context) =>
      stream(context, readRunSse(await readBody(context.req.raw), context.req.raw.headers)),
    )
    .notFound((context) =>
      context.json({ detail: "The harness takes POST at /invocations, /harness/invoke and /run_sse." }, 404),
    );
}
