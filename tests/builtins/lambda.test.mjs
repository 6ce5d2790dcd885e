import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { GetObjectCommand, PutObjectCommand, S3Client } from "@aws-sdk/client-s3";
import { GetSecretValueCommand, SecretsManagerClient } from "@aws-sdk/client-secrets-manager";
import { getSignedUrl } from "@aws-sdk/s3-request-presigner";
import { unzipSync } from "fflate";
import { after, before, describe, it } from "mocha";
import { serve } from "../../dist/local/serve/index.js";
import { BUILTINS } from "../../dist/runtime/catalogue/index.js";
import { deploy } from "../support/deploy.mjs";
import { folderWith, repository } from "../support/folders.mjs";
import { PUBLIC_ADDRESS, internet, pdfWith } from "../support/internet.mjs";
import { callTool, connect, listTools } from "../support/mcp.mjs";

const SPEECH = '{"code":0,"data":"dGVh"}\n{"code":20000000}';

/** Calls the handler with every name resolving to a public address, and every socket going to the test's server. */
const CALLER = `
  import dns from "node:dns/promises";
  import { syncBuiltinESMExports } from "node:module";
  import net from "node:net";
  const [name, input, port] = process.argv.slice(2);
  const { connect } = net;
  dns.lookup = async () => [{ address: "${PUBLIC_ADDRESS}" }];
  net.connect = () => connect(port, "127.0.0.1");
  syncBuiltinESMExports();
  const { handler } = await import("./index.js");
  const clientContext = { custom: { bedrockAgentCoreToolName: "web___" + name } };
  console.log(JSON.stringify(await handler(JSON.parse(input), { clientContext, getRemainingTimeInMillis: () => 60000 })));`;

describe("the built-in tools' function", () => {
  let service, deployment, plane, client;

  before(async () => {
    service = await internet(({ url }, response) => {
      if (url.endsWith("/speech")) return SPEECH;
      if (url.endsWith("/menu.pdf")) return pdfWith("Menu", "Green tea");
      return response.setHeader("content-type", "text/html").end("<h1>Tea</h1>");
    });
    const voice = {
      builtin: "text_to_speech",
      environment: { TOOL_VESPEECH_APP_ID: "app-1", TOOL_VESPEECH_URL: `${service.origin}/speech` },
      secrets: { TOOL_VESPEECH_API_KEY: "speech-key" },
    };
    deployment = await deploy({ tools: { web: { builtin: "web_fetch, get_city_weather" }, voice } });
    plane = await serve(deployment.store, { auth: false });
    client = await connect(plane.gatewayUrl("default"));
  });

  after(async () => {
    service.close();
    await client?.close();
    await plane?.close();
  });

  const functionOf = (key) => deployment.one("Function", `shop.builtin.${key}`);
  const as = (key) => ({
    endpoint: plane.origin,
    region: "us-east-1",
    credentials: plane.credentialsFor(functionOf(key).role),
  });

  function unzipped(keep = () => true) {
    const entries = Object.entries(unzipSync(fs.readFileSync(functionOf("web").code.file)));
    const files = entries.map(([name, bytes]) => [name, Buffer.from(bytes)]).filter(([, bytes]) => keep(String(bytes)));
    return folderWith({ ...Object.fromEntries(files), "caller.js": CALLER });
  }

  async function callIn(cwd, name, input) {
    const args = ["caller.js", name, JSON.stringify(input), new URL(service.origin).port];
    return JSON.parse((await promisify(execFile)(process.execPath, args, { cwd, env: { TOOLS: name } })).stdout);
  }

  it("answers through the gateway, and reports a tool's failure", async () => {
    const names = (await listTools(client)).map(({ name }) => name);
    assert.deepEqual(names.sort(), ["voice___text_to_speech", "web___get_city_weather", "web___web_fetch"]);
    assert.deepEqual(await callTool(client, "web___get_city_weather", { city: "Beijing" }), { result: "Sunny, 25°C" });
    await assert.rejects(callTool(client, "web___web_fetch", { url: `${service.origin}/private` }));
    assert.ok(!service.requests.some(({ url }) => url.endsWith("/private")));
  });

  it("reads its key from Secrets Manager, and returns a file as a link that alone opens it", async () => {
    const { saved_audio_path: link } = await callTool(client, "voice___text_to_speech", { text: "Tea." });
    assert.equal(service.requests.at(-1).headers["x-api-key"], "speech-key");
    assert.equal(await (await fetch(link)).text(), "tea");
    assert.equal(new URL(link).searchParams.get("X-Amz-Expires"), "3600");
    for (const changed of [link.split("?")[0], link.replace("Expires=3600", "Expires=7200")]) {
      assert.equal((await fetch(changed)).status, 403);
    }
  });

  it("keeps the key out of variables and the plan, and gives an entry only what it uses", async () => {
    assert.doesNotMatch(JSON.stringify([deployment.plan, functionOf("voice")]), /speech-key/);
    const { arn } = deployment.one("Secret");
    const secretGrants = deployment.granted("shop.builtin.voice", "secretsmanager:GetSecretValue");
    assert.deepEqual(secretGrants, [arn.replace(/.{6}$/, "??????")]);
    assert.deepEqual(functionOf("web").environment.variables, { TOOLS: "web_fetch,get_city_weather" });
    const reading = new SecretsManagerClient(as("web")).send(new GetSecretValueCommand({ SecretId: arn }));
    await assert.rejects(reading, { name: "AccessDeniedException" });
  });

  it("keeps its bucket from other roles and from expired links", async () => {
    const object = { Bucket: deployment.one("Bucket", "shop.builtin.voice").bucket, Key: "note" };
    const put = new PutObjectCommand({ ...object, Body: "tea" });
    await assert.rejects(new S3Client(as("web")).send(put), { name: "AccessDenied" });
    await new S3Client(as("voice")).send(put);
    const open = async (key, options) =>
      (await fetch(await getSignedUrl(new S3Client(as(key)), new GetObjectCommand(object), options))).text();
    assert.equal(await open("voice"), "tea");
    assert.match(await open("web"), /not allowed s3:GetObject/);
    assert.match(await open("voice", { signingDate: new Date(Date.now() - 60_000), expiresIn: 1 }), /expired/);
  });

  it("reads pages and PDFs from its zip, with nothing installed", async () => {
    const folder = unzipped();
    assert.equal((await callIn(folder, "web_fetch", { url: "http://tea.test/" })).content, "# Tea");
    assert.equal((await callIn(folder, "web_fetch", { url: "http://tea.test/menu.pdf" })).content, "Green tea");
  });

  it("loads a heavy library only for a call that uses it", async () => {
    const light = unzipped((code) => !/UND_ERR_|InvalidPDFException|blankReplacement|AWS4-HMAC/.test(code));
    assert.deepEqual(await callIn(light, "get_city_weather", { city: "Wuhan" }), { result: "Humid, 26°C" });
    await assert.rejects(callIn(light, "web_fetch", { url: "http://tea.test/" }), /Cannot find module/);
    const withoutPdf = unzipped((code) => !/InvalidPDFException|AWS4-HMAC/.test(code));
    assert.equal((await callIn(withoutPdf, "web_fetch", { url: "http://tea.test/" })).content, "# Tea");
  });

  it("ships its libraries' licences, and no path of the machine that built it", () => {
    const folder = unzipped();
    const textOf = (file) => fs.readFileSync(path.join(folder, file), "utf8");
    assert.match(textOf("THIRD-PARTY-NOTICES.txt"), /^undici [\d.]+ \(MIT\)\n\nMIT License/m);
    for (const file of fs.readdirSync(folder)) assert.ok(!textOf(file).includes(repository), file);
  });

  it("serves all the tools from one entry, with time for the slowest", async () => {
    const environment = { TOOL_VESEARCH_ENDPOINT: "bot", AGENTKIT_TOOL_ID: "tool", TOOL_VESPEECH_APP_ID: "app" };
    const secrets = { VOLCENGINE_ACCESS_KEY: "ak", VOLCENGINE_SECRET_KEY: "sk" };
    const all = await deploy({ tools: { all: { builtin: BUILTINS.map(({ name }) => name), environment, secrets } } });
    assert.deepEqual([all.warnings, all.one("Function").timeout, functionOf("web").timeout], [[], 900, 45]);
  });
});
