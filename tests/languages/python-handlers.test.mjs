import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { callTool, connect } from "../support/mcp.mjs";
import { servingEachTest, Stack, until } from "../support/served-stack.mjs";

const PRICING = `
import decimal, logging, os
from shared import RATE
calls = 0

def handler(event, context):
    global calls
    calls += 1
    if event.get("do") == "raise":
        raise ValueError("größe")
    if event.get("do") == "exit":
        os._exit(4)
    if event.get("do") == "set":
        return {1}
    while event.get("do") == "hang":
        pass
    print("printed")
    logging.getLogger().warning("logged")
    return {
        "event": event,
        "calls": calls,
        "price": decimal.Decimal("1.5") * RATE,
        "tool": context.client_context.custom["bedrockAgentCoreToolName"],
        "function": context.function_name,
        "hasTime": context.get_remaining_time_in_millis() > 0,
        "currency": os.environ["CURRENCY"],
    }
`;

describe("Python handlers on the local cloud", () => {
  const start = servingEachTest();
  const run = async (state) => {
    const files = { "handlers/pricing.py": PRICING, "shared.py": "RATE = 3" };
    const settings = {
      runtime: "python3.13",
      handler: "handlers/pricing.handler",
      environment: { variables: { CURRENCY: "EUR" } },
    };
    const { url, events } = await start(new Stack().gateway().tool("fn", files, { ...settings, ...state }));
    const client = await connect(url);
    return { events, call: (args) => callTool(client, "fn___run", args) };
  };

  it("get the event, context and environment, and their output becomes events", async () => {
    const { call, events } = await run();
    assert.deepEqual(await call({ text: "größe\n" }), {
      event: { text: "größe\n" },
      calls: 1,
      price: 4.5,
      tool: "fn___run",
      function: "fn",
      hasTime: true,
      currency: "EUR",
    });
    const lines = () => events.flatMap(({ line }) => line ?? []);
    await until(() => lines().length === 2);
    assert.deepEqual(lines(), ["printed", "[WARNING] logged"]);
  });

  it("stay warm through an exception, and start afresh after a crash", async () => {
    const { call } = await run();
    await assert.rejects(call({ do: "raise" }), { message: "ValueError: größe" });
    await assert.rejects(call({ do: "set" }), /Unable to marshal response/);
    assert.equal((await call()).calls, 3);
    await assert.rejects(call({ do: "exit" }), /Runtime exited with status 4/);
    assert.equal((await call()).calls, 1);
  });

  it("time out", async () => assert.rejects((await run({ timeout: 1 })).call({ do: "hang" }), /Task timed out/));

  it("report a module that is missing", async () => {
    await assert.rejects((await run({ handler: "absent.handler" })).call(), /No module named 'absent'/);
  });

  it("fall back to python3 when the runtime's version is not installed", async () => {
    assert.equal((await (await run({ runtime: "python3.99" })).call()).calls, 1);
  });
});
