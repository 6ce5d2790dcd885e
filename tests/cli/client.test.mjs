import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { after, before, describe, it } from "mocha";
import { agentCoreRegion, urlOf } from "../../dist/cli/client/address.js";
import { cloudWatchReader } from "../../dist/cli/client/cloudwatch.js";
import { COMMAND, run } from "../support/cli.mjs";
import { SHOP, SHOP_TOOLS, startDev, until } from "../support/dev.mjs";
import { folderWith } from "../support/folders.mjs";
import { internet } from "../support/internet.mjs";

const ESPRESSO = ["prices___get_price", '{"item":"espresso"}'];
const PRICE = '{"item":"espresso","price":2.5}\n';
const RUNTIME = "arn:aws:bedrock-agentcore:eu-west-1:123456789012:runtime/bot-0123456789";
const GATEWAY = "arn:aws:bedrock-agentcore:eu-west-1:123456789012:gateway/shop-0123456789";

describe("tools, call and logs", () => {
  let dev;
  before(async () => (dev = await startDev(SHOP)));
  after(() => dev.stop());

  it("lists every page, and calls through each authorizer by key and by URL", async () => {
    const listed = JSON.parse((await run(dev.folder, ["tools", "iam", "--json"])).stdout);
    assert.deepEqual(listed.map(({ name }) => name).sort(), SHOP_TOOLS.toSorted());
    assert.match((await run(dev.folder, ["tools"])).stdout, /^jwt:\n {2}prices___get_price\(item\?: string\)$/m);
    for (const where of [[], ["jwt"], ["open"], [dev.gateway("jwt").url]]) {
      assert.equal((await run(dev.folder, ["call", ...where, ...ESPRESSO])).stdout, PRICE);
    }
    assert.equal((await run(folderWith(), ["call", dev.gateway("iam").url, ...ESPRESSO])).stdout, PRICE);
  });

  it("exits with 1 for a fault of the call and 2 for wrong usage, without a stack trace", async () => {
    for (const [args, status, message] of [
      [["call", "iam", "prices___get_price", '{"item":"tea"}'], 1, /failed: An internal error/],
      [["call", "iam", "nothing"], 1, /Unknown tool: nothing/],
      [["call", "prices___get_price", "{item:1}"], 1, /must be a JSON object/],
      [["tools", "nowhere"], 1, /one of: iam, jwt, open/],
      [["tools", "jwt", "--token", "garbage"], 1, /answered 401: Invalid Bearer token/],
      [["invoke", "hello"], 1, /has no agents/],
      [["call", "a", "b", "c", "d"], 2, /too many/],
      [["logs", "--since", "soon"], 2, /30s, 10m/],
    ]) {
      const result = await run(dev.folder, args);
      assert.deepEqual([result.status, result.stdout], [status, ""], result.stderr);
      assert.match(result.stderr, message);
      assert.doesNotMatch(result.stderr, /^\s+at /m);
    }
    assert.match((await run(folderWith(), ["tools"])).stderr, /nothing is served here/);
  });

  it("serves the tree file when no dev runs, shows the hidden cause, and keeps the logs", async () => {
    const folder = folderWith(SHOP);
    const { status, stdout, stderr } = await run(folder, [
      "call",
      "jwt",
      "prices___get_price",
      '{"item":"tea"}',
      "--json",
    ]);
    assert.deepEqual([status, JSON.parse(stdout).isError], [1, true]);
    assert.match(stderr, /failed: Error: sold out/);
    const lines = (await run(folder, ["logs", "pricing", "--json"])).stdout.trim().split("\n");
    assert.ok(lines.map((line) => JSON.parse(line).message).includes("pricing tea"));
    assert.equal((await run(folder, ["logs", "other"])).stdout, "");
  });

  it("follows the logs", async () => {
    const child = spawn(process.execPath, [COMMAND, "logs", "--follow"], { cwd: dev.folder });
    let output = "";
    child.stdout.on("data", (chunk) => (output += chunk));
    try {
      for (const item of ["latte", "cortado"]) {
        await run(dev.folder, ["call", "open", "prices___get_price", JSON.stringify({ item })]);
        await until(() => output.includes(item));
      }
      assert.equal(output.match(/latte/g).length, 1);
    } finally {
      child.kill();
    }
  });
});

describe("a deployed stack", () => {
  let server, answer, env;
  const folder = folderWith({
    // Every request of the command goes to the test's server, whatever its address.
    "redirect.cjs": `const { fetch } = globalThis;
      globalThis.fetch = (url, init) => fetch(process.env.STAND_IN + "/" + url, init);`,
    // The clock of fetch's time limits ticks every 499 ms. With this, a second counts as about eight minutes.
    "hurry.cjs": `const { setTimeout } = globalThis;
      globalThis.setTimeout = (run, ms, ...rest) => setTimeout(run, ms === 499 ? 1 : ms, ...rest);`,
  });
  before(async () => {
    server = await internet((request, response) => answer(request, response));
    env = {
      NODE_OPTIONS: `--require ${JSON.stringify(path.join(folder, "redirect.cjs"))}`,
      STAND_IN: server.origin,
      AWS_PROFILE: "",
      AWS_ACCESS_KEY_ID: "AKIDEXAMPLE",
      AWS_SECRET_ACCESS_KEY: "example",
      AWS_SESSION_TOKEN: "session",
    };
  });
  after(() => server.close());
  const invoke = async (args, more) => {
    server.requests.length = 0;
    return { ...(await run(folder, ["invoke", ...args], { ...env, ...more })), request: server.requests[0] };
  };

  it("finds URLs from ARNs, and knows AgentCore's hosts from others", () => {
    assert.equal(urlOf(GATEWAY), "https://shop-0123456789.gateway.bedrock-agentcore.eu-west-1.amazonaws.com/mcp");
    assert.match(urlOf(`${RUNTIME}/runtime-endpoint/live`), /%2Fbot-0123456789\/invocations\?qualifier=live$/);
    assert.equal(agentCoreRegion(new URL(urlOf(GATEWAY))), "eu-west-1");
    for (const url of [
      "http://bedrock-agentcore.eu-west-1.amazonaws.com",
      "https://bedrock-agentcore.eu-west-1.amazonaws.com.example.com",
      "https://bedrock-agentcore.s3.amazonaws.com",
      "https://bedrock-agentcore.s3-us-west-2.amazonaws.com",
    ]) {
      assert.equal(agentCoreRegion(new URL(url)), undefined, url);
    }
  });

  it("signs for the ARN's region with the credential chain, or sends the token", async () => {
    answer = () => ({ said: "hi" });
    const { stdout, request } = await invoke([RUNTIME, "hello"]);
    assert.deepEqual([stdout, request.body], ['{"said":"hi"}\n', { prompt: "hello" }]);
    assert.ok(request.url.endsWith(`/runtimes/${encodeURIComponent(RUNTIME)}/invocations?qualifier=DEFAULT`));
    assert.match(request.headers.authorization, /Credential=AKIDEXAMPLE\/\d+\/eu-west-1\/bedrock-agentcore\//);
    assert.equal(
      (await invoke([RUNTIME, "{}"], { AGENTCORE_TOKEN: "a.b.c\n" })).request.headers.authorization,
      "Bearer a.b.c",
    );
  });

  it("waits for an agent that is silent for over five minutes, before its answer and within it", async () => {
    answer = async (_, response) => {
      await sleep(1500);
      response.write("Slow");
      await sleep(1500);
      response.end(" and steady");
    };
    const NODE_OPTIONS = `${env.NODE_OPTIONS} --require ${JSON.stringify(path.join(folder, "hurry.cjs"))}`;
    const { stdout, stderr } = await invoke([RUNTIME, "hello"], { NODE_OPTIONS });
    assert.equal(stdout, "Slow and steady\n", stderr);
  });

  it("fails when a harness reports a failed run", async () => {
    for (const [error, status] of [
      ["no model", 1],
      [null, 0],
    ]) {
      answer = (_, response) => (response.setHeader("content-type", "application/json"), { harness_name: "h", error });
      const result = await invoke([RUNTIME, "hello"]);
      assert.deepEqual([result.status, JSON.parse(result.stdout).error], [status, error]);
    }
  });

  it("keeps real credentials from other hosts, and tokens from plain http", async () => {
    answer = () => "ok";
    for (const url of [
      "https://agent.example.com/",
      "http://bedrock-agentcore.eu-west-1.amazonaws.com/",
      server.origin,
    ]) {
      assert.doesNotMatch(JSON.stringify((await invoke([url, "hello"])).request.headers), /AKIDEXAMPLE|security-token/);
    }
    const { status, stderr, request } = await invoke(["http://agent.example.com/", "hello", "--token", "a.b.c"]);
    assert.deepEqual([status, request], [1, undefined]);
    assert.match(stderr, /never sent over plain http/);

    answer = (_, response) => response.writeHead(307, { location: `${server.origin}/elsewhere` }).end();
    assert.deepEqual([(await invoke([RUNTIME, "hello"])).status, server.requests.length], [1, 1]);

    const logs = await run(folder, ["logs", RUNTIME], { ...env, AWS_ENDPOINT_URL: server.origin });
    assert.match(logs.stderr, /credentials are not sent to http:/);
    assert.equal(server.requests.length, 1);
  });

  for (const [flags, expected] of [
    [[], 'Hello, world{"done":true}\n'],
    [["--json"], '"Hello"\n", world"\n{"done":true}\n'],
  ]) {
    it(`prints a stream as it arrives ${flags}`, async () => {
      let output = "";
      answer = async (_, response) => {
        response.writeHead(200, { "content-type": "text/event-stream" }).write('data: "Hello"\n\n');
        await until(() => output.includes("Hello"));
        response.end('data: ", world"\n\ndata: {"done":true}\n\n');
      };
      const args = [COMMAND, "invoke", RUNTIME, "-", ...flags];
      const child = spawn(process.execPath, args, { cwd: folder, env: { ...process.env, ...env } });
      child.stdin.end("hello");
      child.stdout.on("data", (chunk) => (output += chunk));
      assert.deepEqual([(await once(child, "close"))[0], output], [0, expected]);
    });
  }

  it("fails if a stream ends with an error, and not if it goes on after one", async () => {
    const outcome = async (events) => {
      answer = (_, response) => response.writeHead(200, { "content-type": "text/event-stream" }).end(events);
      return invoke([RUNTIME, "hello"]);
    };
    const failure = 'data: {"error":"No model"}\n\n';
    const { status, stderr } = await outcome(`data: "Hello"\n\n${failure}`);
    assert.equal(status, 1);
    assert.match(stderr, /the run failed: No model/);
    assert.equal((await outcome(`${failure}data: "Hello"\n\n`)).status, 0);
  });

  it("reads every page of an agent's log group, and no event twice", async () => {
    const asked = [];
    const event = (eventId) => ({ eventId, timestamp: Date.now(), message: `${eventId}\n` });
    const pages = [
      { events: [event("a")], nextToken: "more" },
      { events: [event("b")] },
      { events: ["b", "c"].map(event) },
    ];
    const handle = async ({ hostname, body }) => {
      asked.push([hostname, JSON.parse(new TextDecoder().decode(body)).logGroupName]);
      return {
        response: { statusCode: 200, headers: {}, body: Readable.from([Buffer.from(JSON.stringify(pages.shift()))]) },
      };
    };
    const credentials = { accessKeyId: "AKIDEXAMPLE", secretAccessKey: "example" };
    const read = cloudWatchReader(RUNTIME, 0, { credentials, requestHandler: { handle } });
    const messages = [];
    for (const round of [read(), read()]) for await (const { message } of round) messages.push(message);
    assert.deepEqual(messages, ["a", "b", "c"]);
    assert.deepEqual(asked[0], [
      "logs.eu-west-1.amazonaws.com",
      "/aws/bedrock-agentcore/runtimes/bot-0123456789-DEFAULT",
    ]);
  });
});
