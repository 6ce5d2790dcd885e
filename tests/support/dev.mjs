import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { COMMAND } from "./cli.mjs";
import { folderWith } from "./folders.mjs";
import { DISCOVERY_URL } from "./trees.mjs";

/** Waits for a condition, until the test's own timeout. */
export async function until(condition) {
  const deadline = Date.now() + 120_000;
  while (!(await condition())) {
    assert.ok(Date.now() < deadline, `never came true: ${condition}`);
    await sleep(20);
  }
}

/** Starts `dev` on a free port in a new folder with these files, and resolves once it serves. */
export async function startDev(files, { args = [], env } = {}) {
  const folder = folderWith(files);
  const options = { cwd: folder, env: { ...process.env, ...env } };
  const child = spawn(process.execPath, [COMMAND, "dev", "--port", "0", ...args], options);
  const closed = once(child, "close");
  const dev = {
    folder,
    pid: child.pid,
    output: "",
    served: () => JSON.parse(fs.readFileSync(path.join(folder, ".agentcore/dev.json"), "utf8")),
    gateway: (key = "default") => dev.served().gateways.find((gateway) => gateway.key === key),
    /** Resolves to the exit status. */
    stop: async (signal = "SIGINT") => (child.kill(signal), (await closed)[0]),
  };
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding("utf8").on("data", (text) => (dev.output += text));
  await until(() => dev.output.includes("Serving ") || child.exitCode !== null);
  assert.equal(child.exitCode, null, dev.output);
  return dev;
}

export const toolNamed = (name, properties = {}) => ({
  name,
  description: `Runs ${name}.`,
  inputSchema: { type: "object", properties },
});

const OTHERS = Array.from({ length: 40 }, (_, index) => `other_${index}`);

/** A project with two pages of tools behind each authorizer. */
export const SHOP = {
  "pricing.mjs": `export const handler = async ({ item }) => {
    console.log("pricing " + item);
    if (item === "tea") throw new Error("sold out");
    return { item, price: 2.5 };
  };`,
  "ai.yml": {
    functions: { pricing: { handler: "pricing.handler" } },
    ai: {
      tools: {
        prices: {
          function: "pricing",
          toolSchema: [toolNamed("get_price", { item: { type: "string" } }), ...OTHERS.map((name) => toolNamed(name))],
        },
      },
      gateways: {
        iam: { tools: ["prices"] },
        open: { authorizer: "NONE", tools: ["prices"] },
        jwt: {
          authorizer: {
            jwt: {
              discoveryUrl: DISCOVERY_URL,
              allowedClients: ["web"],
              allowedAudience: ["shop"],
              allowedScopes: ["read"],
            },
          },
          tools: ["prices"],
        },
      },
    },
  },
};

export const SHOP_TOOLS = ["get_price", ...OTHERS].map((name) => `prices___${name}`);

/** Runs the manual's client on every gateway of `SHOP`. `run(env)` resolves to `{ stdout }`. */
export async function assertClientWorks(run) {
  const dev = await startDev(SHOP);
  const credentials = { AWS_ACCESS_KEY_ID: "LOCALDEVELOPER", AWS_SECRET_ACCESS_KEY: "local-developer" };
  const environmentOf = ({ url, token = "" }) => ({
    PATH: process.env.PATH,
    AWS_EC2_METADATA_DISABLED: "true",
    AWS_REGION: "us-east-1",
    ...credentials,
    BEDROCK_AGENTCORE_GATEWAY_URL: url,
    AGENTCORE_TOKEN: token,
  });
  try {
    for (const key of ["open", "iam", "jwt"]) {
      const lines = (await run(environmentOf(dev.gateway(key)))).stdout.trim().split("\n");
      assert.deepEqual(JSON.parse(lines.pop()), { item: "espresso", price: 2.5 });
      assert.deepEqual(lines.sort(), SHOP_TOOLS.toSorted());
    }
    await assert.rejects(run({ ...environmentOf(dev.gateway("iam")), AWS_SECRET_ACCESS_KEY: "wrong" }));
    await until(() => dev.output.includes("iam refused with 401"));
  } finally {
    await dev.stop();
  }
}
