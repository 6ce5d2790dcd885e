import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { describe, it } from "mocha";
import { folderWith, repository } from "../support/folders.mjs";
import { callTool, connect } from "../support/mcp.mjs";
import { functionArn, servingEachTest, Stack, until, zipOf } from "../support/served-stack.mjs";

const handler = (body) => `exports.handler = async (event, context) => { ${body} };`;
const WAIT_FOR_FILE = `while (event.gate && !require("fs").existsSync(event.gate)) await new Promise((go) => setTimeout(go, 5));`;
const HANG_WITH_CHILD = handler(`
  const child = require("child_process").spawn(process.execPath, ["-e", "setTimeout(() => {}, 200000)"]);
  console.log(JSON.stringify({ pids: [process.pid, child.pid], folder: require("path").dirname(process.cwd()) }));
  for (;;);`);

/** An ended process may linger as a zombie where nothing collects orphans. */
const isRunning = (pid) => /^\s*[^Z\s]/.test(spawnSync("ps", ["-o", "stat=", "-p", pid]).stdout);

describe("Node.js handlers on the local cloud", () => {
  const start = servingEachTest();
  const run = async (code, state) => {
    const server = await start(new Stack().gateway().tool("fn", code, state));
    const client = await connect(server.url);
    return { ...server, call: (args) => callTool(client, "fn___run", args) };
  };

  it("get the bare arguments, Lambda's context and the gateway's client context", async () => {
    const { call } = await run(handler("return { event, ...context, left: context.getRemainingTimeInMillis() };"));
    const { event, clientContext, functionName, invokedFunctionArn, left } = await call({ text: "größe\n\u2028" });
    assert.deepEqual([event, functionName, invokedFunctionArn], [{ text: "größe\n\u2028" }, "fn", functionArn("fn")]);
    assert.ok(left > 0 && left <= 60_000);
    const { bedrockAgentCoreAwsRequestId, ...custom } = clientContext.custom;
    assert.match(bedrockAgentCoreAwsRequestId, /^[\da-f-]{36}$/);
    assert.deepEqual(custom, {
      bedrockAgentCoreMessageVersion: "1.0",
      bedrockAgentCoreMcpMessageId: "1",
      bedrockAgentCoreGatewayId: "shop-abcdefghij",
      bedrockAgentCoreTargetId: "FN",
      bedrockAgentCoreToolName: "fn___run",
    });
  });

  for (const [form, files, expected, name = "index.handler"] of [
    ["an ES module", { "a.b/main.mjs": "const n = await 1; export const go = async () => n;" }, 1, "a.b/main.go"],
    [
      "a package of type module",
      { "package.json": '{"type":"module"}', "index.js": "export const handler = async () => 2;" },
      2,
    ],
    ["computed CommonJS exports", { "index.cjs": "module.exports = (() => ({ handler: async () => 3 }))();" }, 3],
    ["a callback", "exports.handler = (event, context, done) => { setTimeout(done, 1, null, 4); };", 4],
    ["a handler that never calls back", "exports.handler = () => 5;", null],
  ]) {
    it(`can be ${form}`, async () => {
      const { call } = await run(files, { handler: name });
      assert.deepEqual([await call(), await call()], [expected, expected]);
    });
  }

  for (const [fault, code, message, state] of [
    ["a missing file", { "other.js": "" }, /Runtime.ImportModuleError/],
    ["a missing export", "", /Runtime.HandlerNotFound/],
    ["a syntax error", "}", /SyntaxError/],
    ["an error called back", "exports.handler = (event, context, done) => done(new Error('no'));", /Error: no$/],
    ["a result that is not JSON", handler("return 1n;"), /BigInt/],
    ["a result over 6 MB", handler("return 'x'.repeat(7e6);"), /ResponseSizeTooLarge/],
    ["an entry outside the zip", { "../index.js": "" }, /outside its root/],
    ["another runtime", "", /not java21/, { runtime: "java21" }],
    ["a hang", handler("for (;;);"), /Task timed out after 1.00 seconds/, { timeout: 1 }],
  ]) {
    it(`report ${fault}`, async () => assert.rejects((await run(code, state)).call(), message));
  }

  it("run from a zip in S3", async () => {
    const source = zipOf({ "index.js": handler("return 'from S3';") });
    const stack = new Stack().gateway().tool("fn", "", { code: undefined, s3Bucket: "code", s3Key: "fn.zip" });
    stack.put("aws:s3/bucketObject:BucketObject", "code/fn.zip", { bucket: "code", key: "fn.zip", source });
    assert.equal(await callTool(await connect((await start(stack)).url), "fn___run"), "from S3");
  });

  it("see their own variables and role, and nothing of the host's", async () => {
    process.env.HOST_ONLY = "private";
    const variables = { PEER: "http://127.0.0.1:7878/gateways/default/mcp" };
    const { call, url, origin, credentialsFor } = await run(handler("return process.env;"), {
      environment: { variables },
    });
    const env = await call().finally(() => delete process.env.HOST_ONLY);
    assert.deepEqual([env.HOST_ONLY, env.HOME, env.PEER, env.AWS_ENDPOINT_URL], [undefined, undefined, url, origin]);
    assert.equal(env.AWS_ACCESS_KEY_ID, credentialsFor("arn:aws:iam::123456789012:role/fn").accessKeyId);
  });

  it("stay warm, and their output becomes events", async () => {
    const { call, events } = await run(
      `let n = 0; ${handler("console.log('+out'); console.error('err'); return ++n;")}`,
    );
    assert.deepEqual([await call(), await call()], [1, 2]);
    const logs = () =>
      events.filter(({ type }) => type === "log").map(({ source, stream, line }) => `${source} ${stream} ${line}`);
    await until(() => logs().length === 4);
    assert.deepEqual(new Set(logs()), new Set(["shop.fn stdout +out", "shop.fn stderr err"]));
  });

  it("give each of many callers its own answer, among crashes, from a bounded pool", async () => {
    const { call } = await run(handler("if (event.n % 50 === 49) process.exit(3); return [event.n, process.pid];"));
    const outcomes = await Promise.allSettled(Array.from({ length: 200 }, (_, n) => call({ n })));
    for (const [n, { value, reason }] of outcomes.entries()) {
      if (n % 50 === 49) assert.match(reason.message, /Runtime exited with status 3/);
      else assert.equal(value[0], n);
    }
    assert.ok(new Set(outcomes.flatMap(({ value }) => value?.[1] ?? [])).size <= 16 + 4);
  });

  it("switch to new code or settings on the next call, while a call in flight finishes", async () => {
    const version = (n, state) =>
      new Stack()
        .gateway()
        .tool("fn", handler(`console.log("in"); ${WAIT_FOR_FILE} return [${n}, process.pid, process.cwd()];`), state);
    let stack = version(1);
    const { url, events } = await start(() => stack.store);
    const client = await connect(url);
    const call = (args) => callTool(client, "fn___run", args);
    const gate = path.join(folderWith(), "gate");
    const inFlight = call({ gate });
    await until(() => events.length > 0);

    stack = version(2);
    const second = await call();
    assert.equal(second[0], 2);
    fs.writeFileSync(gate, "");
    const [n, pid, folder] = await inFlight;
    assert.equal(n, 1);
    await until(() => !isRunning(pid) && !fs.existsSync(folder));

    const type = "aws:lambda/function:Function";
    const { state } = stack.store.get(type, "fn");
    stack = version(3, { code: state.code });
    assert.deepEqual(await call(), second, "an unchanged function stays warm in a new store");
    stack.put(type, "fn", { ...state, environment: { variables: { A: "b" } } });
    assert.notEqual((await call())[1], second[1]);
  });

  it("leave no process or folder when the server closes", async () => {
    const { call, events, close } = await run(HANG_WITH_CHILD);
    const hanging = assert.rejects(call());
    await until(() => events.length > 0);
    const { pids, folder } = JSON.parse(events[0].line);
    assert.ok(pids.every(isRunning));
    await Promise.all([close(), hanging]);
    assert.equal(fs.existsSync(folder), false);
    await until(() => !pids.some(isRunning));
  });

  it("leave no process or folder when the server is killed", async () => {
    const { store } = new Stack().gateway().tool("fn", HANG_WITH_CHILD);
    const program = `
      const store = new (require("./dist/local/store.js").Store)(${JSON.stringify(store.place)});
      for (const resource of ${JSON.stringify(store.all())}) store.put(resource);
      const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "fn___run" } });
      require("./dist/local/serve").serve(store, { onEvent: ({ line }) => console.log(line) })
        .then(({ gatewayUrl }) => fetch(gatewayUrl("default"), { method: "POST", body }));`;
    const server = spawn(process.execPath, ["-e", program], { cwd: repository, stdio: ["ignore", "pipe", "inherit"] });
    const { pids, folder } = JSON.parse((await once(server.stdout, "data"))[0]);
    const wasRunning = pids.every(isRunning) && fs.existsSync(folder);
    server.kill("SIGKILL");
    assert.ok(wasRunning);
    await until(() => !pids.some(isRunning) && !fs.existsSync(folder));
  });
});
