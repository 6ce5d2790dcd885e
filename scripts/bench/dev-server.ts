import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import http from "node:http";
import net from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

export interface Answer {
  id?: number;
  result?: { isError?: boolean; content: { text: string }[] };
}

const CONCURRENCY = 50;
const START_TIMEOUT_MS = 120_000;

/** An MCP server in a child process, with a client that is light enough not to be what gets measured. */
export class Server {
  readonly startedAt: number = performance.now();
  private readonly agent = new http.Agent({ keepAlive: true });
  private readonly headers: http.OutgoingHttpHeaders = {
    accept: "application/json, text/event-stream",
    "content-type": "application/json",
  };
  private readonly child;
  private readonly closed;
  private lastId = 0;

  /** Runs `node ...args <port>`, and resolves once it has answered `initialize`. */
  static async start(cwd: string, args: string[]): Promise<Server> {
    const probe = net.createServer().listen(0, "127.0.0.1");
    await once(probe, "listening");
    const { port } = probe.address() as net.AddressInfo;
    await once(probe.close(), "close");
    const server = new Server(cwd, args, port);
    const params = { protocolVersion: "2025-03-26", capabilities: {}, clientInfo: { name: "bench", version: "1" } };
    while (!(await server.send("initialize", params).catch(() => undefined))) {
      if (server.child.exitCode !== null || performance.now() - server.startedAt > START_TIMEOUT_MS) {
        await server.stop();
        throw new Error(`node ${args.join(" ")} did not start.`);
      }
      await sleep(10);
    }
    return server;
  }

  private constructor(
    cwd: string,
    args: string[],
    private readonly port: number,
  ) {
    this.child = spawn(process.execPath, [...args, String(port)], { cwd, stdio: ["ignore", "ignore", "inherit"] });
    this.closed = once(this.child, "close");
  }

  call(name: string, text: string): Promise<Answer> {
    return this.send("tools/call", { name, arguments: { text } });
  }

  megabytes(): number {
    return Number(execFileSync("ps", ["-o", "rss=", "-p", String(this.child.pid)], { encoding: "utf8" })) / 1024;
  }

  async stop(): Promise<void> {
    this.agent.destroy();
    this.child.kill();
    await this.closed;
  }

  private async send(method: string, params: object): Promise<Answer> {
    const { agent, headers, port } = this;
    const id = ++this.lastId;
    const request = http.request({
      agent,
      headers,
      host: "127.0.0.1",
      port,
      path: "/gateways/default/mcp",
      method: "POST",
    });
    request.end(JSON.stringify({ jsonrpc: "2.0", id, method, params }));
    const [response] = (await once(request, "response")) as [http.IncomingMessage];
    const session = response.headers["mcp-session-id"];
    if (session) headers["mcp-session-id"] = session;
    const answer = (await json(response)) as Answer;
    if (answer.id !== id) throw new Error(`Request ${id} was answered with ${JSON.stringify(answer)}`);
    return answer;
  }
}

/** Runs a task for each number below `count`, fifty at a time. */
export async function concurrently(count: number, task: (index: number) => Promise<void>): Promise<void> {
  let next = 0;
  const lane = async (): Promise<void> => {
    while (next < count) await task(next++);
  };
  await Promise.all(Array.from({ length: CONCURRENCY }, lane));
}
