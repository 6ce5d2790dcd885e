import path from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import spawn from "cross-spawn";
import { localCloudFile } from "../dist/cli/local/paths";
import { LocalCloud } from "../dist/local/cloud";
import { serve } from "../dist/local/serve";
import { findEngine } from "./engine/find";

const CALL = { name: "prices___get_price", arguments: { item: "espresso" } };

function deploy(engine: string): void {
  const args = ["local", "up", "--yes", "--skip-preview"];
  console.log(`$ pulumi-agentcore ${args.join(" ")}\n`);
  const env = { ...process.env, PATH: engine + path.delimiter + process.env.PATH };
  const command = path.join(__dirname, "../dist/cli/main.js");
  const { status } = spawn.sync(process.execPath, [command, ...args], { env, stdio: "inherit" });
  if (status !== 0) throw new Error("the deployment failed.");
}

async function tryTools(url: string): Promise<void> {
  const client = new Client({ name: "quick-start", version: "1.0.0" });
  await client.connect(new StreamableHTTPClientTransport(new URL(url)));
  try {
    console.log("The gateway's tools:");
    for (const { name, description } of (await client.listTools()).tools) console.log(`  ${name}: ${description}`);

    const { content, isError } = (await client.callTool(CALL)) as CallToolResult;
    const answer = content.map((part) => (part.type === "text" ? part.text : "")).join("");
    if (isError) throw new Error(`${CALL.name} failed: ${answer}`);
    console.log(`\n${CALL.name} ${JSON.stringify(CALL.arguments)}\n  ${answer}`);
  } finally {
    await client.close();
  }
}

async function quickStart(): Promise<void> {
  deploy(await findEngine());
  const { store } = LocalCloud.open({ file: localCloudFile(process.cwd()) });
  const plane = await serve(store, { auth: false });
  await tryTools(plane.gatewayUrl("default")).finally(plane.close);
}

quickStart().catch((error: Error) => {
  console.error(`error: ${error.message}`);
  process.exitCode = 1;
});
