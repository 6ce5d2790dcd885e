import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { afterEach, describe, it } from "mocha";
import { fileSaver } from "../../dist/runtime/files/index.js";
import { signedHeaders } from "../../dist/runtime/volcengine/signature.js";
import { folderWith } from "../support/folders.mjs";
import { internet } from "../support/internet.mjs";

const KEYS = { VOLCENGINE_ACCESS_KEY: "AKTEST", VOLCENGINE_SECRET_KEY: "testsecret" };
const ARK = { MODEL_AGENT_API_KEY: "ark-key" };
const SANDBOX = { ...KEYS, AGENTKIT_TOOL_ID: "t-any" };
const BYTEPLUS = { CLOUD_PROVIDER: "BytePlus", BYTEPLUS_ACCESS_KEY: "AKPLUS", BYTEPLUS_SECRET_KEY: "plussecret" };

const SEARCH_URL = "mercury.volcengineapi.com/?Action=WebSearch&Version=2025-01-01";
const SANDBOX_URL = "agentkit.cn-beijing.volces.com/?Action=InvokeTool&Version=2025-10-30";
const ARK_URL = "ark.cn-beijing.volces.com/api/v3";
const FOUND = { ResponseMetadata: { RequestId: "1" }, Result: { WebResults: [{ Summary: " Tea. " }] } };
const DENIED = { ResponseMetadata: { Error: { Code: "Denied" } } };
const PNG = Buffer.from("\x89PNG picture", "latin1");

const signedBy = (key, region, service) =>
  new RegExp(`^HMAC-SHA256 Credential=${key}/\\d{8}/${region}/${service}/request, `);
const lines = (...objects) => objects.map((object) => JSON.stringify(object)).join("\n");
const sandboxReply = (output) => ({ Result: { Result: JSON.stringify(output) } });
const succeeded = (link) => ({ status: "success", success_list: [link], error_list: [], error_details: [] });

const SEARCH = {
  settings: KEYS,
  url: SEARCH_URL,
  headers: { authorization: signedBy("AKTEST", "cn-beijing", "volc_torchlight_api") },
  body: { Query: "tea", SearchType: "web", Count: 5, NeedSummary: true },
  reply: FOUND,
  refusal: DENIED,
};
const MEDIA = { settings: ARK, headers: { authorization: /^Bearer ark-key$/ }, refusal: { error: { code: "Denied" } } };
const IN_SANDBOX = {
  settings: SANDBOX,
  url: SANDBOX_URL,
  headers: { authorization: signedBy("AKTEST", "cn-beijing", "agentkit") },
  refusal: DENIED,
};

/** For each tool: a call, the request that it must make, and the service's success and failure. */
const CASES = {
  web_search: { ...SEARCH, input: { query: "tea" }, result: { result: ["Tea."] } },
  parallel_web_search: { ...SEARCH, input: { queries: ["tea"] }, result: { tea: ["Tea."] } },
  vesearch: {
    ...MEDIA,
    settings: { TOOL_VESEARCH_ENDPOINT: "bot-1", TOOL_VESEARCH_API_KEY: "ark-key" },
    input: { query: "tea" },
    url: "open.feedcoopapi.com/agent_api/agent/chat/completion",
    body: { bot_id: "bot-1", messages: [{ role: "user", content: "tea" }] },
    reply: { choices: [{ message: { content: "Tea." } }] },
    result: { result: "Tea." },
  },
  link_reader: {
    ...MEDIA,
    input: { url_list: ["https://tea.test"] },
    url: `${ARK_URL}/tools/execute`,
    body: { action_name: "LinkReader", tool_name: "LinkReader", parameters: { url_list: ["https://tea.test"] } },
    reply: {
      status_code: 200,
      data: { ark_web_data_list: [{ url: "https://tea.test", title: "T", content: "Tea." }] },
    },
    refusal: { status_code: 403, message: "Denied" },
    result: { result: [{ url: "https://tea.test", title: "T", content: "Tea." }] },
  },
  run_code: {
    ...IN_SANDBOX,
    input: { code: "print(1)", language: "python3" },
    body: {
      ToolId: "t-any",
      OperationType: "RunCode",
      OperationPayload: '{"code":"print(1)","timeout":30,"kernel_name":"python3"}',
      Ttl: 1800,
    },
    reply: { Result: { Result: "1" } },
    result: { result: "1" },
  },
  coding: {
    ...IN_SANDBOX,
    input: { workflow_prompt: "Write a test." },
    body: { ToolId: "t-any", OperationType: "RunCode", Ttl: undefined },
    reply: sandboxReply({ success: true, data: { outputs: [{ text: "\x1b[32mAll\x1b[0m " }, { text: "done" }] } }),
    result: { result: "All done" },
  },
  image_generate: {
    ...MEDIA,
    input: { tasks: [{ prompt: "tea", image: ["a"], sequential_image_generation: "auto", max_images: 2 }] },
    url: `${ARK_URL}/images/generations`,
    body: {
      model: "doubao-seedream-5-0-260128",
      prompt: "tea",
      image: "a",
      sequential_image_generation_options: { max_images: 2 },
    },
    reply: { data: [{ url: "https://cdn.test/1" }] },
    result: succeeded({ task_0_image_0: "https://cdn.test/1" }),
  },
  image_edit: {
    ...MEDIA,
    input: { params: [{ origin_image: "a", prompt: "tea" }] },
    url: `${ARK_URL}/images/generations`,
    body: {
      ...{ model: "doubao-seededit-3-0-i2i-250628", prompt: "tea", image: "a" },
      ...{ response_format: "url", guidance_scale: 2.5, watermark: true, seed: -1 },
    },
    reply: { data: [{ b64_json: PNG.toString("base64") }] },
    result: succeeded({ generated_image_0: "saved:1" }),
    files: [{ extension: "png", mediaType: "image/png", bytes: PNG }],
  },
  video_generate: {
    ...MEDIA,
    input: {
      params: [{ video_name: "v", prompt: "tea", first_frame: "a", ratio: "1:1", tools: [{ type: "web_search" }] }],
    },
    url: `${ARK_URL}/contents/generations/tasks`,
    body: {
      model: "doubao-seedance-2-0-260128",
      content: [
        { type: "text", text: "tea" },
        { type: "image_url", image_url: { url: "a" }, role: "first_frame" },
      ],
      ratio: "1:1",
      tools: undefined,
    },
    reply: { id: "task-1", status: "succeeded", content: { video_url: "https://cdn.test/v" } },
    result: succeeded({ v: "https://cdn.test/v" }),
  },
  text_to_speech: {
    settings: { TOOL_VESPEECH_APP_ID: "app-1", TOOL_VESPEECH_API_KEY: "ark-key" },
    input: { text: "Tea." },
    url: "openspeech.bytedance.com/api/v3/tts/unidirectional",
    headers: { "x-api-app-id": /^app-1$/, "x-api-key": /^ark-key$/, "x-api-resource-id": /^seed-tts-2\.0$/ },
    body: {
      user: { uid: "ada" },
      req_params: {
        text: "Tea.",
        speaker: "zh_female_vv_uranus_bigtts",
        audio_params: { format: "pcm", bit_rate: 16000, sample_rate: 24000, enable_timestamp: true },
        additions: '{"disable_markdown_filter":true,"enable_timestamp":true}',
      },
    },
    reply: lines({ code: 0, data: "YQ==" }, { code: 0, sentence: {} }, { code: 0, data: "Yg==" }, { code: 20000000 }),
    refusal: lines({ code: 0, data: "YQ==" }, { code: 45000000, message: "Denied" }),
    result: { saved_audio_path: "saved:1" },
    files: [{ extension: "pcm", mediaType: "audio/pcm", bytes: Buffer.from("ab") }],
  },
};

describe("built-in tools that call a service", () => {
  let service;
  afterEach(() => service?.close());

  /** Calls a tool as its case does, with changes, against a service that answers so. */
  async function call(name, answer, { input = CASES[name].input, ...context } = {}) {
    service?.close();
    service = await internet(answer);
    return service.call(name, input, { settings: CASES[name]?.settings, ...context });
  }
  const inTurn = (...replies) => replies.shift.bind(replies);
  const urls = () => service.requests.map(({ url }) => url);

  for (const [name, expected] of Object.entries(CASES)) {
    describe(name, () => {
      it("sends the documented request and returns the answer", async () => {
        assert.deepEqual(await call(name, () => expected.reply), expected.result);
        const [{ method, url, headers, body }] = service.requests;
        assert.deepEqual([method, service.connections[0].protocol, url], ["POST", "https:", expected.url]);
        for (const [header, pattern] of Object.entries(expected.headers)) assert.match(headers[header], pattern);
        for (const [field, value] of Object.entries(expected.body)) assert.deepEqual(body[field], value, field);
        assert.deepEqual(service.files, expected.files ?? []);
      });

      it("fails on an error body", () =>
        assert.rejects(
          call(name, () => expected.refusal),
          /reported an error.*Denied/,
        ));

      it("fails on an HTTP error, without the keys that it repeats", async () => {
        const echo = ({ headers }, response) => response.writeHead(502).end(`<p>${JSON.stringify(headers)}`);
        await assert.rejects(call(name, echo), ({ message }) => {
          assert.match(message, /HTTP 502.*\[secret\]/);
          assert.doesNotMatch(message, /ark-key|AKTEST/);
          return true;
        });
      });

      it("fails at its deadline, before the reply or within it", async () => {
        for (const stall of [() => {}, (_, response) => void response.write("{")]) {
          await assert.rejects(call(name, stall, { deadline: Date.now() + 100 }), /Timed out/);
        }
      });

      it("fails on a malformed reply", async () => {
        for (const reply of ["<html>", "", "{}", "null"]) {
          await assert.rejects(
            call(name, () => reply),
            /malformed/,
          );
        }
      });

      it("sends nothing without its settings or its arguments", async () => {
        await assert.rejects(call(name, assert.fail, { settings: {} }), /It needs [A-Z]+_/);
        await assert.rejects(call(name, assert.fail, { input: {} }), /arguments are wrong/);
        assert.deepEqual(service.connections, []);
      });
    });
  }

  it("signs as Volcengine's own client does", async () => {
    const body = '{"Query":"hello","SearchType":"web","Count":5,"NeedSummary":true}';
    const signer = {
      accessKey: "AKTEST",
      secretKey: "testsecret",
      service: "volc_torchlight_api",
      region: "cn-beijing",
    };
    const signAt = (time) => signedHeaders(new URL(`https://${SEARCH_URL}`), body, signer, new Date(time));
    assert.deepEqual(signAt("2026-01-02T03:04:05Z"), {
      "content-type": "application/json",
      host: "mercury.volcengineapi.com",
      "x-content-sha256": "cecadafca2056a2065b6fd86e3dd39ad8cbcfc9499c588516169534dd5ae4364",
      "x-date": "20260102T030405Z",
      authorization:
        "HMAC-SHA256 Credential=AKTEST/20260102/cn-beijing/volc_torchlight_api/request, " +
        "SignedHeaders=content-type;host;x-content-sha256;x-date, " +
        "Signature=ebb913a77265a8f7b2e625628454072bdd9e23cadbd3b4f340eba0dc70cb1831",
    });
    await call("web_search", () => FOUND, { input: { query: "hello" } });
    const [{ headers }] = service.requests;
    const sentAt = headers["x-date"].replace(/^(....)(..)(..T..)(..)/, "$1-$2-$3:$4:");
    assert.equal(headers.authorization, signAt(sentAt).authorization);
  });

  it("fails at its deadline while it is still connecting", async () => {
    service = await internet(assert.fail);
    service.network.connect = () => {};
    const context = { settings: KEYS, deadline: Date.now() + 100 };
    await assert.rejects(service.call("web_search", { query: "tea" }, context), /Timed out/);
  });

  it("masks a key that it looked up, and leaves an answer as it is", async () => {
    const lookUp = [{ Result: { Items: [{ Id: 1 }] } }, { Result: { ApiKey: "found-key" } }];
    const refused = inTurn(...lookUp, { error: { message: "found-key is revoked" } });
    await assert.rejects(call("link_reader", refused, { settings: KEYS }), /"\[secret\] is revoked/);
    const settings = { ...CASES.vesearch.settings, TOOL_VESEARCH_API_KEY: "content" };
    assert.deepEqual(await call("vesearch", () => CASES.vesearch.reply, { settings }), CASES.vesearch.result);
  });

  it("takes an empty list only where a list is optional", async () => {
    const draw = (tasks) => call("image_generate", () => CASES.image_generate.reply, { input: { tasks } });
    await draw([{ prompt: "tea", image: [] }]);
    assert.deepEqual(Object.keys(service.requests[0].body), ["model", "prompt"]);
    await assert.rejects(draw([]), /arguments are wrong/);
  });

  it("prefers a tool's own settings to the shared ones", async () => {
    const search = { ...KEYS, TOOL_WEB_SEARCH_ACCESS_KEY: "AKOWN", TOOL_WEB_SEARCH_SECRET_KEY: "own" };
    await call("web_search", () => FOUND, { settings: search });
    assert.match(service.requests[0].headers.authorization, /Credential=AKOWN\//);

    const ids = { ...SANDBOX, AGENTKIT_TOOL_ID_SCRIPT: "run_code", AGENTKIT_TOOL_ID_OPENCODE: "coding" };
    for (const name of ["run_code", "coding"]) {
      await call(name, () => CASES[name].reply, { settings: ids });
      assert.equal(service.requests[0].body.ToolId, name);
    }

    const own = { MODEL_EDIT_API_KEY: "own", MODEL_EDIT_NAME: "mine", MODEL_EDIT_API_BASE: "https://own.test/v1/" };
    await call("image_edit", () => CASES.image_edit.reply, { settings: { ...KEYS, ...ARK, ...own } });
    assert.deepEqual(
      service.requests.map(({ url, headers, body }) => [url, headers.authorization, body.model]),
      [["own.test/v1/images/generations", "Bearer own", "mine"]],
    );
  });

  it("uses BytePlus's hosts, keys and models, except for parallel search", async () => {
    const settings = { ...SANDBOX, ...ARK, ...BYTEPLUS, BYTEPLUS_WEB_SEARCH_API_KEY: "plus-key" };
    const sent = async (name) => (await call(name, () => CASES[name].reply, { settings })) && service.requests[0];
    const search = await sent("web_search");
    assert.deepEqual(
      [search.url, search.headers.authorization, search.body],
      ["torchlight.byteintlapi.com/search_api/web_search", "Bearer plus-key", { Query: "tea", Count: 5 }],
    );
    assert.equal((await sent("parallel_web_search")).url, SEARCH_URL);
    const { headers } = await sent("run_code");
    assert.equal(headers.host, "agentkit.ap-southeast-1.bytepluses.com");
    assert.match(headers.authorization, signedBy("AKPLUS", "ap-southeast-1", "agentkit"));
    const image = await sent("image_generate");
    assert.deepEqual(
      [image.headers.host, image.body.model],
      ["ark.ap-southeast.bytepluses.com", "seedream-4-5-251128"],
    );
  });

  it("sends none of BytePlus's keys to a service that only Volcengine has", async () => {
    const plus = { ...BYTEPLUS, ...ARK, TOOL_VESEARCH_ENDPOINT: "bot", TOOL_VESPEECH_APP_ID: "app" };
    for (const name of ["parallel_web_search", "vesearch", "link_reader", "text_to_speech"]) {
      await assert.rejects(call(name, assert.fail, { settings: plus }), /It needs .*VOLCENGINE_ACCESS_KEY/);
      await assert.rejects(
        call(name, () => DENIED, { settings: { ...plus, ...KEYS } }),
        /Denied/,
      );
      const [{ headers }] = service.requests;
      assert.match(headers.host, /\.volcengineapi\.com$/);
      assert.match(headers.authorization, signedBy("AKTEST", "cn-beijing", "\\w+"));
    }
  });

  it("looks a missing API key up with the access keys", async () => {
    const page = (...names) => ({ Result: { Items: names.map((Name, Id) => ({ Id, Name })) } });
    const replies = [
      page(..."abcdefghij"),
      page("k", "mine"),
      { Result: { ApiKey: "found" } },
      CASES.link_reader.reply,
    ];
    await call("link_reader", inTurn(...replies), { settings: { ...KEYS, MODEL_AGENT_API_KEY_NAME: "mine" } });
    assert.equal(urls()[1], "open.volcengineapi.com/?Action=ListApiKeys&Version=2024-01-01&PageNumber=2&PageSize=10");
    assert.deepEqual(service.requests[2].body, { Id: 1 });
    assert.equal(service.requests[3].headers.authorization, "Bearer found");

    const settings = { ...KEYS, TOOL_VESEARCH_ENDPOINT: "bot-1", TOOL_VESPEECH_APP_ID: "app-1" };
    await call("vesearch", inTurn({ Result: { api_key_vos: [{ api_key: "found" }] } }, CASES.vesearch.reply), {
      settings,
    });
    assert.match(service.requests[0].headers.authorization, signedBy("AKTEST", "cn-beijing", "content_customization"));
    assert.equal(service.requests[1].headers.authorization, "Bearer found");

    const speechKeys = (...APIKeys) => inTurn({ Result: { APIKeys } }, CASES.text_to_speech.reply);
    await call("text_to_speech", speechKeys({ APIKey: "found" }), { settings });
    assert.equal(service.requests[1].headers["x-api-key"], "found");
    await assert.rejects(call("text_to_speech", speechKeys(), { settings }), /set TOOL_VESPEECH_API_KEY/);
  });

  it("keeps what succeeded when part of a batch fails", async () => {
    const input = { queries: ["tea", "bad"] };
    const found = await call("parallel_web_search", ({ body }) => (body.Query === "tea" ? FOUND : DENIED), { input });
    assert.deepEqual(found.tea, ["Tea."]);
    assert.match(found.bad.error, /Denied/);

    const images = await call("image_generate", () => ({ data: [{ error: { code: "Unsafe" } }, { url: "u" }] }));
    assert.deepEqual(
      [images.status, images.success_list, images.error_list],
      ["partial_success", [{ task_0_image_1: "u" }], ["task_0_image_0"]],
    );
    assert.match(images.error_details[0].error, /Unsafe/);
  });

  it("fails when a generated file cannot be kept", async () => {
    const saveFile = () => Promise.reject(new Error("The bucket is gone."));
    for (const name of ["image_edit", "text_to_speech"]) {
      await assert.rejects(
        call(name, () => CASES[name].reply, { saveFile }),
        /The bucket is gone/,
      );
    }
  });

  it("saves speech in the configured folder when there is no bucket", async () => {
    const folder = path.join(folderWith(), "audio");
    const saveFile = fileSaver({ TOOL_VESPEECH_AUDIO_OUTPUT_PATH: folder });
    const { saved_audio_path: file } = await call("text_to_speech", () => CASES.text_to_speech.reply, { saveFile });
    assert.deepEqual([path.dirname(file), fs.readFileSync(file, "utf8")], [folder, "ab"]);
  });

  it("polls a video through failures, and returns the id of one that is not finished in time", async () => {
    const finished = await call("video_generate", inTurn({ id: "task-1" }, "<html>", CASES.video_generate.reply));
    assert.deepEqual(finished, CASES.video_generate.result);
    assert.equal(urls()[2], `${ARK_URL}/contents/generations/tasks/task-1`);

    const running = () => ({ id: "task-1", status: "running" });
    const { status, pending_list } = await call("video_generate", running, { deadline: Date.now() + 1500 });
    assert.deepEqual([status, pending_list.map(({ task_id }) => task_id)], ["pending", ["task-1"]]);

    const failing = inTurn({ id: "task-1" }, { status: "failed", error: { code: "Unsafe" } });
    await assert.rejects(call("video_generate", failing), /v: .*Unsafe/);
  });

  it("gives each user and session a sandbox of its own", async () => {
    const sandboxOf = async (user, session) =>
      (await call("run_code", () => CASES.run_code.reply, { user, session })) && service.requests[0].body.UserSessionId;
    assert.notEqual(await sandboxOf("a_b", "c"), await sandboxOf("a", "b_c"));
    assert.equal(await sandboxOf("a", "b"), await sandboxOf("a", "b"));
  });

  it("runs Bash as a command", async () => {
    await call("run_code", () => CASES.run_code.reply, { input: { code: "ls", language: "Shell", env: { A: "1" } } });
    const { OperationType, OperationPayload } = service.requests[0].body;
    assert.equal(OperationType, "ExecBash");
    assert.deepEqual(JSON.parse(OperationPayload), {
      ...{ command: "ls", timeout: 30, exec_dir: "/tmp", env: { A: "1" } },
      ...{ hard_timeout: 300, max_output_length: 30000 },
    });
  });

  it("sends a coding prompt as data, with a time limit inside the host's, and reports a failed task", async () => {
    const input = { workflow_prompt: '""" \\ 茶\n' };
    const failed = sandboxReply({
      success: false,
      message: "Stopped",
      data: { outputs: [{ ename: "TimeoutExpired" }] },
    });
    await assert.rejects(
      call("coding", () => failed, { input, deadline: Date.now() + 100_000 }),
      /Stopped\nTimeoutExpired/,
    );
    const { code, timeout } = JSON.parse(service.requests[0].body.OperationPayload);
    const job = JSON.parse(Buffer.from(/b64decode\("(.+?)"\)/.exec(code)[1], "base64"));
    assert.equal(job.prompt, input.workflow_prompt);
    assert.ok(job.seconds < timeout && timeout < 100);
  });

  it("answers the weather demonstrations without a service", async () => {
    const weather = async (name, city) => (await call(name, assert.fail, { input: { city }, settings: {} })).result;
    assert.equal(await weather("get_city_weather", " BeiJing "), "Sunny, 25°C");
    assert.equal(await weather("get_city_weather", "Constructor"), "Weather information not found for constructor");
    assert.match(await weather("get_location_weather", "Oslo"), /^[A-Z][a-z ]+, -?\d+°C$/);
  });
});
