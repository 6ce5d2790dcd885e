// Runs one Node.js handler the way Lambda does. worker.ts describes the protocol.
const fs = require("node:fs");
const net = require("node:net");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { readLines } = require("../processes/lines.js");

const { env } = process;
const channel = new net.Socket({ fd: 3 }).on("end", () => process.exit());

function succeed(result) {
  channel.write(`+${JSON.stringify(result) ?? "null"}\n`);
}

function fail(error) {
  const [, missing] = /^Cannot find (?:module|package) '(@aws-sdk\/[\w-]+)/.exec(error?.message) ?? [];
  if (missing) {
    const advice = `Lambda supplies ${missing}; here it must come from your project. Run: npm install --save-dev ${missing}`;
    error = runtimeError("ImportModuleError", advice);
  }
  console.error(missing ? error.message : error);
  const text = error instanceof Error ? `${error.name}: ${error.message}` : String(error);
  channel.write(`-${Buffer.from(text).toString("base64")}\n`);
}

function runtimeError(name, message) {
  return Object.assign(new Error(message), { name: `Runtime.${name}` });
}

async function loadHandler() {
  const [stem, ...names] = path.basename(env._HANDLER).split(".");
  const base = path.resolve(path.dirname(env._HANDLER), stem);
  const file = [".js", ".mjs", ".cjs"].map((extension) => base + extension).find(fs.existsSync);
  if (!file) throw runtimeError("ImportModuleError", `Cannot find module '${stem}'`);
  const namespace = await import(pathToFileURL(file));
  // Importing a CommonJS module shows only the exports that Node can spot without running it.
  const handler = names.reduce((owner, name) => owner?.[name], require.cache[file]?.exports ?? namespace);
  if (typeof handler !== "function")
    throw runtimeError("HandlerNotFound", `${env._HANDLER} is undefined or not exported`);
  return handler;
}

function invoke(handler, { event, deadline, ...request }) {
  let onDrained;
  return new Promise((resolve, reject) => {
    // A handler that returns no promise is over when it has nothing left to do.
    let calledBackWith;
    onDrained = () => resolve(calledBackWith);
    process.once("beforeExit", onDrained);
    channel.unref();

    const context = {
      ...request,
      functionName: env.AWS_LAMBDA_FUNCTION_NAME,
      functionVersion: env.AWS_LAMBDA_FUNCTION_VERSION,
      memoryLimitInMB: env.AWS_LAMBDA_FUNCTION_MEMORY_SIZE,
      logGroupName: env.AWS_LAMBDA_LOG_GROUP_NAME,
      logStreamName: env.AWS_LAMBDA_LOG_STREAM_NAME,
      callbackWaitsForEmptyEventLoop: true,
      getRemainingTimeInMillis: () => deadline - Date.now(),
      succeed: resolve,
      fail: reject,
      done: (error, result) => (error ? reject(error) : resolve(result)),
    };
    const returned = handler(event, context, (error, result) => {
      if (error || !context.callbackWaitsForEmptyEventLoop) context.done(error, result);
      else calledBackWith = result;
    });
    if (typeof returned?.then === "function") returned.then(resolve, reject);
  }).finally(() => {
    process.off("beforeExit", onDrained);
    channel.ref();
  });
}

loadHandler().then((handler) => {
  readLines(channel, Infinity, (line) => invoke(handler, JSON.parse(line)).then(succeed).catch(fail));
  succeed();
}, fail);
