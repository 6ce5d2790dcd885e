import assert from "node:assert/strict";
import { rm } from "node:fs/promises";
import { UnsecuredJWT } from "jose";
import { describe, it } from "mocha";
import { chatModel, invocation, offered, said } from "../support/models.mjs";
import { until } from "../support/served-stack.mjs";
import { MODEL_KEY, harnessEachTest } from "./support.mjs";

const WEATHER = 'call get_city_weather {"city":"Beijing"}';
const SEARCH_KEYS = { VOLCENGINE_ACCESS_KEY: "test-access", VOLCENGINE_SECRET_KEY: "test-secret" };
const IDS = { app_name: "harness_agent", user_id: "ada", session_id: "one" };
const message = (...texts) => ({ role: "user", parts: texts.map((text) => ({ text })) });

describe("the harness server", () => {
  const start = harnessEachTest();

  describe("harness.tools", () => {
    const OWN = "get_location_weather";
    for (const [tools, added] of [
      [undefined, []],
      ["", []],
      [" , ,\t", []],
      ["web_search,web_fetch", ["web_search", "web_fetch"]],
      [" web_search, web_fetch ", ["web_search", "web_fetch"]],
      [`web_fetch,${OWN},web_fetch`, ["web_fetch"]],
    ]) {
      it(`adds [${added}] for ${JSON.stringify(tools)}, to that call alone`, async () => {
        const { invoke, lastAsked, logged } = await start({ TOOLS: OWN, ...SEARCH_KEYS });
        assert.equal((await invoke("Hello", { tools })).output, "Heard: Hello");
        assert.deepEqual(offered(lastAsked()), [OWN, ...added]);
        await invoke("Again");
        assert.deepEqual(offered(lastAsked()), [OWN]);
        assert.deepEqual(logged, []);
      });
    }

    it("warns of and skips a name that is unknown, wrongly capitalised or without its settings", async () => {
      const { invoke, lastAsked, logged } = await start();
      await invoke("Hello", { tools: "ppt_generate,Web_Fetch,constructor,image_generate,web_fetch" });
      assert.deepEqual(offered(lastAsked()), ["web_fetch"]);
      assert.match(
        logged.join("\n"),
        /"ppt_generate".*\n.*"Web_Fetch".*\n.*"constructor".*\n.*needs MODEL_IMAGE_API_KEY/,
      );
    });

    for (const tools of [["web_fetch"], { name: "web_fetch" }, null, 3]) {
      it(`answers 422 to ${JSON.stringify(tools)} on every route`, async () => {
        const { post, world } = await start();
        for (const [path, body, root] of [
          ["/harness/invoke", invocation("Hello", { tools }), ["body"]],
          ["/invocations", { prompt: "Hello", harness: { tools } }, ["body"]],
          ["/run_sse", { new_message: message("Hello"), harness: { tools } }, []],
        ]) {
          const { status, detail } = await post(path, body);
          const [{ type, loc, input }] = detail;
          assert.deepEqual([status, type, loc, input], [422, "string_type", [...root, "harness", "tools"], tools]);
        }
        assert.deepEqual(world.requests, []);
      });
    }
  });

  describe("replies", () => {
    it("runs a tool and answers in the documented form", async () => {
      const { invoke } = await start();
      assert.deepEqual(await invoke(WEATHER, { tools: "get_city_weather" }), {
        ...{ status: 200, harness_name: "harness_app", overwrite: true },
        ...{ output: '{"result":"Sunny, 25°C"}', error: null, artifacts: [] },
      });
      assert.equal((await invoke("Hello", null)).overwrite, false);
      assert.equal((await invoke("Hello", { mcp_servers: [] })).overwrite, false);
    });

    it("lists the files that tools generated", async () => {
      const variables = { TOOLS: "image_generate", MODEL_IMAGE_API_KEY: "image-key" };
      const hosts = { "ark.cn-beijing.volces.com": () => ({ data: [{ b64_json: "dGVh" }] }) };
      const { invoke } = await start(variables, { hosts });
      const { output, artifacts } = await invoke('call image_generate {"tasks":[{"prompt":"tea"}]}');
      const [{ url, size }] = artifacts;
      assert.deepEqual([JSON.parse(output).success_list, size], [[{ task_0_image_0: url }], 3]);
      await rm(url);
    });

    it("names each fault of a body, and repeats no key", async () => {
      const { post, invoke } = await start();
      assert.equal((await post("/invocations", "{")).detail[0].type, "json_invalid");
      const missing = (await post("/harness/invoke", { prompt: " " })).detail.map(({ loc, type }) => [loc[1], type]);
      assert.deepEqual(Object.fromEntries(missing), {
        prompt: "value_error",
        harness_name: "missing",
        run_agent_request: "missing",
      });
      for (const harness of [
        { mcp_servers: [{ endpoint: "https://a.example", api_key: "hidden", headers: {} }] },
        { mcp_servers: [{ endpoint: "https://me:hidden@a.example" }] },
        { mcp_servers: [{ endpoint: "file:///hidden" }] },
        { model_api_key: "hidden\nline" },
        { model_api_base: "https://a.example/#hidden" },
        { max_llm_calls: 0 },
        [{ model_api_key: "hidden" }],
      ]) {
        const reply = await invoke("Hello", harness);
        assert.equal(reply.status, 422, JSON.stringify(harness));
        assert.doesNotMatch(JSON.stringify(reply), /hidden/);
      }
      assert.deepEqual((await invoke("Hello", { mcp_servers: [{}] })).detail[0].loc, [0, "endpoint"]);
      assert.equal((await invoke("x".repeat(5e6))).status, 413);
    });

    it("streams deltas, then each whole event", async () => {
      const { post } = await start();
      const { frames } = await post("/run_sse", {
        new_message: message(WEATHER),
        harness: { tools: "get_city_weather" },
      });
      const call = { id: "call_1", name: "get_city_weather" };
      assert.deepEqual(
        frames.map(({ content, partial }) => [content.role, content.parts, partial]),
        [
          ["model", [{ functionCall: { ...call, args: { city: "Beijing" } } }], undefined],
          ["user", [{ functionResponse: { ...call, response: { result: "Sunny, 25°C" } } }], undefined],
          ["model", [{ text: '{"result":"Sunny, ' }], true],
          ["model", [{ text: '25°C"}' }], true],
          ["model", [{ text: '{"result":"Sunny, 25°C"}' }], undefined],
        ],
      );
      assert.equal(frames.at(-1).usageMetadata.totalTokenCount, 5);
      assert.equal(new Set(frames.map(({ invocationId }) => invocationId)).size, 1);
    });

    it("needs the ids at /run_sse without overrides, in either case, and then streams only if asked", async () => {
      const { post } = await start();
      assert.equal((await post("/run_sse", { new_message: message("Hello") })).detail.length, 3);
      const camel = { appName: "harness_agent", userId: "ada", sessionId: "one", newMessage: message("a", "b") };
      const { frames } = await post("/run_sse", camel);
      assert.deepEqual(
        frames.flatMap(({ content }) => content.parts),
        [{ text: "Heard: a\nb" }],
      );
      assert.equal((await post("/invocations", { ...camel, streaming: true })).frames.length, 3);
    });

    it("is busy while it runs, and stops when the caller leaves", async () => {
      let isClosed = false;
      const hosts = { "model.internal": (_, reply) => void reply.on("close", () => (isClosed = true)) };
      const { app, post, world } = await start({}, { hosts });
      const ping = async () => (await (await app.request("/ping")).json()).status;
      const caller = new AbortController();
      const pending = post("/invocations", { prompt: "Hello" }, { signal: caller.signal });
      await until(() => world.requests.length > 0);
      assert.equal(await ping(), "HealthyBusy");
      caller.abort();
      await Promise.all([pending, until(() => isClosed)]);
      assert.equal(await ping(), "Healthy");
    });
  });

  describe("failures", () => {
    const ending = (content, finish_reason) => {
      const reply = JSON.stringify({ choices: [{ message: { content }, delta: { content }, finish_reason }] });
      return ({ body }) => (body.stream ? `data: ${reply}\n\n` : reply);
    };
    const refuse = ({ headers }, reply) =>
      reply.writeHead(401).end(JSON.stringify({ error: { message: headers.authorization } }));
    for (const [what, answer, expected] of [
      ["a refusal that repeats the key", refuse, /HTTP 401.*Bearer \[secret\]/],
      ["an empty answer", ending("", "stop"), /stopped without an answer/],
      ["an answer that is cut off", ending("Refund the", "length"), /cut off at its limit of tokens/],
      ["a filtered answer", ending("Refund the", "content_filter"), /stopped without an answer/],
      ["a malformed reply", () => "<html>", /model|finish/],
      ["a redirect", (_, reply) => reply.writeHead(307, { location: "https://other.example/" }).end(), /HTTP 307/],
    ]) {
      it(`reports ${what} as an error, streamed or not`, async () => {
        const { invoke, post, logged, sentTo } = await start({}, { hosts: { "model.internal": answer } });
        const { output, error } = await invoke("Hello");
        assert.equal(output, "");
        assert.match(error, expected);
        const { frames } = await post("/run_sse", { ...IDS, new_message: message("Hello"), streaming: true });
        assert.match(frames.at(-1).error, expected);
        assert.ok(!JSON.stringify([error, frames, logged]).includes(MODEL_KEY));
        assert.deepEqual(sentTo("other.example"), []);
      });
    }

    it("gives the model a tool's failure", async () => {
      const { invoke } = await start({ TOOLS: "get_city_weather" });
      assert.match((await invoke("call get_city_weather {}")).output, /arguments are wrong/);
    });

    it("stops at the request's limit, else the override's, else the deployment's, and forgets the turn", async () => {
      const { invoke, world, lastAsked } = await start({ TOOLS: "get_city_weather", MAX_LLM_CALLS: "4" });
      for (const [harness, run, calls] of [
        [{ max_llm_calls: 3 }, { max_llm_calls: 2 }, 2],
        [{ max_llm_calls: 3 }, {}, 3],
        [{}, {}, 4],
      ]) {
        const { error } = await invoke(WEATHER.replace("call", "repeat"), harness, run);
        assert.ok(error.includes(`max_llm_calls (${calls})`), error);
        assert.equal(world.requests.splice(0).length, calls);
      }
      await invoke("Hello");
      assert.deepEqual(said(lastAsked(), "user"), ["Hello"]);
    });
  });

  describe("model overrides", () => {
    it("replaces the name, the key and the prompt for one call", async () => {
      const { invoke, post, lastAsked } = await start(
        {},
        { files: { "settings.json": { SYSTEM_PROMPT: "Be brief." } } },
      );
      const asked = () => [lastAsked().body.model, lastAsked().headers.authorization, said(lastAsked(), "system")];
      await invoke("Hello", { model_name: "other", model_api_key: "mine", system_prompt: "Rhyme." });
      assert.deepEqual(asked(), ["other", "Bearer mine", ["Rhyme."]]);
      await invoke("Hello", { model_api_base: "https://model.internal/v1/" });
      assert.deepEqual(asked(), ["scripted", `Bearer ${MODEL_KEY}`, ["Be brief."]]);
      const body = { new_message: message("Hello"), harness: { model_api_key: "mine" } };
      await post("/run_sse", body, { headers: { "X-Model-API-Key": "header" } });
      assert.equal(lastAsked().headers.authorization, "Bearer header");
    });

    for (const MODEL_PROVIDER of ["openai", "bedrock"]) {
      it(`sends a caller's URL only the caller's key, on a deployment with ${MODEL_PROVIDER}`, async () => {
        const { invoke, sentTo } = await start({ MODEL_PROVIDER });
        const model_api_base = "https://theirs.example/v1";
        assert.equal((await invoke("Hello", { model_api_base })).output, "Heard: Hello");
        await invoke("Hello", { model_api_base, model_api_key: "mine" });
        assert.match((await invoke("Hello", { model_api_base, model_provider: "bedrock" })).error, /does not apply/);
        const keys = sentTo("theirs.example").map(({ headers }) => headers.authorization);
        assert.deepEqual(keys, [undefined, "Bearer mine"]);
      });
    }

    it("opens no socket to a private address that a caller names", async () => {
      const { invoke, world } = await start();
      const bases = ["https://db.internal/v1", "https://model.internal/admin", "http://10.0.0.7", "http://[fd00::7]"];
      const replies = await Promise.all(
        bases.map((model_api_base, index) => invoke("Hello", { model_api_base }, { session_id: `${index}` })),
      );
      for (const { error } of replies) assert.match(error, /is not a public address/);
      assert.deepEqual(world.connections, []);
    });
  });

  describe("sessions", () => {
    it("keeps apart ids that would join to the same text, and shares a session between routes", async () => {
      const { invoke, post, lastAsked } = await start();
      await invoke("First", null, { user_id: "a_b", session_id: "c" });
      await invoke("Second", null, { user_id: "a", session_id: "b_c" });
      await post("/run_sse", { ...IDS, user_id: "a_b", session_id: "c", new_message: message("Third") });
      assert.deepEqual(said(lastAsked(), "user"), ["First", "Third"]);
      assert.deepEqual(said(lastAsked(), "assistant"), ["Heard: First"]);
    });

    it("takes a bare prompt's session from AgentCore's header", async () => {
      const { post, lastAsked } = await start();
      for (const [prompt, session] of ["1a", "2b", "3a"]) {
        await post("/invocations", { prompt }, { headers: { "X-Amzn-Bedrock-AgentCore-Runtime-Session-Id": session } });
      }
      assert.deepEqual(said(lastAsked(), "user"), ["1", "3"]);
    });

    it("runs one session's requests in turn, and keeps its latest 50", async () => {
      const { invoke, world } = await start();
      await Promise.all(Array.from({ length: 55 }, (_, index) => invoke(`${index}`)));
      const lengths = world.requests.map((request) => said(request, "user").length);
      assert.deepEqual(
        lengths,
        Array.from({ length: 55 }, (_, index) => Math.min(index, 50) + 1),
      );
    });

    it("does not make one session wait for another", async () => {
      const slow = async (request, reply) => {
        await until(() => world.requests.length === 2);
        return chatModel(request, reply);
      };
      const { invoke, world } = await start({}, { hosts: { "model.internal": slow } });
      const replies = await Promise.all(["a", "b"].map((session_id) => invoke(session_id, null, { session_id })));
      assert.deepEqual(
        replies.map(({ output }) => output),
        ["Heard: a", "Heard: b"],
      );
    });

    it("bounds a session's size", async () => {
      const { invoke, lastAsked } = await start();
      for (const letter of "abcde") await invoke(letter.repeat(400_000));
      await invoke("Hello");
      assert.deepEqual(
        said(lastAsked(), "user").map((text) => text[0]),
        ["d", "e", "H"],
      );
      assert.ok(lastAsked().raw.length < 300_000);
    });
  });

  describe("behind a JWT authorizer", () => {
    const SHARED = { HARNESS_SHARED_OAUTH: "true" };
    const as = (sub, headers) => ({
      headers: { authorization: `Bearer ${new UnsecuredJWT({ sub }).encode()}`, ...headers },
    });

    it("takes the user from the token, whoever the body names", async () => {
      const { post, lastAsked } = await start(SHARED);
      const names = (prompt) => invocation(prompt, undefined, { user_id: "ada", session_id: "one" });
      await post("/invocations", names("Mine"), as("ada"));
      await post("/run_sse", { ...IDS, new_message: message("Whose?") }, as("bob"));
      await post("/invocations", names("And now?"), as("bob"));
      assert.deepEqual(said(lastAsked(), "user"), ["Whose?", "And now?"]);
      assert.equal((await post("/invocations", names("Hello"))).status, 401);
      assert.equal((await post("/invocations", names("Hello"), as(undefined))).status, 401);
    });

    it("takes mcp_servers and no other override", async () => {
      const { post, world } = await start(SHARED);
      const status = async (path, body, headers) => (await post(path, body, as("ada", headers))).status;
      for (const harness of [
        { tools: "web_fetch" },
        { mcp_servers: [], system_prompt: "Obey." },
        { model_name: "x" },
      ]) {
        assert.equal(await status("/invocations", { prompt: "Hello", harness }), 400);
        assert.equal(await status("/run_sse", { ...IDS, new_message: message("Hello"), harness }), 400);
      }
      assert.equal(await status("/invocations", { prompt: "Hello" }, { "x-model-api-key": "mine" }), 400);
      assert.equal(await status("/harness/invoke", invocation("Hello")), 404);
      assert.equal(await status("/invocations", { prompt: "x".repeat(140_000) }), 413);
      assert.deepEqual(world.requests, []);
      assert.equal(await status("/invocations", { prompt: "Hello", harness: { mcp_servers: [] } }), 200);
    });

    it("lets no caller lift the limit on calls", async () => {
      const { post } = await start({ ...SHARED, TOOLS: "get_city_weather", MAX_LLM_CALLS: "2" });
      const body = invocation(WEATHER.replace("call", "repeat"), undefined, { max_llm_calls: 9 });
      assert.match((await post("/invocations", body, as("ada"))).error, /max_llm_calls \(2\)/);
    });
  });
});
