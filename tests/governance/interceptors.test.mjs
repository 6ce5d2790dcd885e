import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { deploy } from "../support/deploy.mjs";
import { post, servingEachTest } from "../support/served-stack.mjs";
import { ECHO, assertProblems, lambdaArn, read } from "../support/trees.mjs";
import { treeWith } from "./support.mjs";

const functions = { echo: ECHO, hook: { handler: "hook.handler" } };
const hook = (changes) =>
  `export const handler = async ({ mcp }) => ({ interceptorOutputVersion: "1.0", mcp: ${changes} });`;
const deployWith = (settings, code = hook("{}")) =>
  deploy(treeWith({ authorizer: "NONE", ...settings }, { functions }), { files: { "hook.mjs": code } });
const say = ({ url }) =>
  post(url, "tools/call", { name: "echo___say", arguments: { text: "private" } }, { headers: { "x-team": "blue" } });

describe("interceptors", () => {
  const start = servingEachTest();

  it("name functions as tools do", () => {
    assertProblems(read(treeWith({ interceptors: { request: "ecko", response: { function: "arn:nothing" } } })), {
      "gateways.default.interceptors.request": /Did you mean "echo"/,
      "gateways.default.interceptors.response.function": /ARN/,
    });
  });

  it("are granted, and one function at both points is one interceptor", async () => {
    for (const given of ["hook", lambdaArn("audit")]) {
      const stack = await deployWith({ interceptors: { request: given, response: given } });
      const [{ interceptionPoints, interceptor }, ...others] = stack.one("AgentcoreGateway").interceptorConfigurations;
      assert.deepEqual([interceptionPoints, others], [["REQUEST", "RESPONSE"], []]);
      assert.ok(stack.granted("shop.gateway.default", "lambda:InvokeFunction").includes(interceptor.lambda.arn));
    }
  });

  it("change a request, and see its headers only if told to", async () => {
    const params = '{ name: "echo___say", arguments: { text: mcp.gatewayRequest.headers?.["x-team"] ?? "none" } }';
    const code = hook(`{ transformedGatewayRequest: { body: { ...mcp.gatewayRequest.body, params: ${params} } } }`);
    for (const [request, text] of [
      ["hook", "none"],
      [{ function: "hook", passRequestHeaders: true }, "blue"],
    ]) {
      const { result } = await say(await start(await deployWith({ interceptors: { request } }, code)));
      assert.deepEqual(JSON.parse(result.content[0].text), { text });
    }
  });

  it("answer in the tool's place, and the response interceptor still runs", async () => {
    const code = hook(
      "{ transformedGatewayResponse: { statusCode: 403, body: { seen: mcp.gatewayResponse?.body ?? 1 } } }",
    );
    const server = await start(await deployWith({ interceptors: { request: "hook", response: "hook" } }, code));
    const { status, seen } = await say(server);
    assert.deepEqual([status, seen], [403, { seen: 1 }]);
    assert.ok(!server.events.some(({ type }) => type === "call"));
  });

  it("let nothing through when they fail", async () => {
    for (const code of [hook("mcp.no.such"), "export const handler = async () => null;"]) {
      const server = await start(await deployWith({ interceptors: { response: "hook" } }, code));
      const { status, result, error } = await say(server);
      assert.deepEqual(
        [status, result, error.message],
        [500, undefined, "An internal error occurred. Please retry later."],
      );
      assert.match(server.events.find(({ type }) => type === "warning").message, /RESPONSE interceptor failed/);
    }
  });
});
