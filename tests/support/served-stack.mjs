import path from "node:path";
import { strToU8, zipSync } from "fflate";
import { afterEach } from "mocha";
import { serve } from "../../dist/local/serve/index.js";
import { Store } from "../../dist/local/store.js";
import { folderWith } from "./folders.mjs";

export const GATEWAY_ARN = "arn:aws:bedrock-agentcore:us-east-1:123456789012:gateway/shop-abcdefghij";
export const roleArn = (name) => `arn:aws:iam::123456789012:role/${name}`;
export const functionArn = (name) => `arn:aws:lambda:us-east-1:123456789012:function:${name}`;
export const allow = (Action, Resource, rest) => ({ Effect: "Allow", Action, Resource, ...rest });

export function zipOf(files) {
  const zip = zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)])));
  return { file: path.join(folderWith({ "code.zip": Buffer.from(zip) }), "code.zip") };
}

/** A store filled by hand, to test the data plane apart from the components. Adding a name again replaces it. */
export class Stack {
  store = new Store({ partition: "aws", region: "us-east-1", account: "123456789012" });

  put(type, id, state, name = `shop.${id}`) {
    this.store.put({ type, id, name, inputs: state, state });
    return this;
  }

  role(name, Statement, state = {}) {
    const trust = {
      Effect: "Allow",
      Action: "sts:AssumeRole",
      Principal: { Service: "bedrock-agentcore.amazonaws.com" },
    };
    const assumeRolePolicy = JSON.stringify({ Statement: trust });
    this.put("aws:iam/role:Role", name, { name, arn: roleArn(name), assumeRolePolicy, ...state });
    return this.put("aws:iam/rolePolicy:RolePolicy", name, { role: name, policy: JSON.stringify({ Statement }) });
  }

  /** The gateway with the key `default`, whose role may invoke every function. */
  gateway({ mcp, ...state } = {}) {
    return this.role("gateway", [allow("lambda:InvokeFunction", "*")]).put(
      "aws:bedrock/agentcoreGateway:AgentcoreGateway",
      "shop-abcdefghij",
      {
        name: "shop",
        gatewayArn: GATEWAY_ARN,
        roleArn: roleArn("gateway"),
        authorizerType: "NONE",
        exceptionLevel: "DEBUG",
        protocolConfiguration: { mcp },
        ...state,
      },
      "shop.default",
    );
  }

  /** A target for the function of the same name. By default its one tool is `<name>___run`. */
  target(
    name,
    toolSchema = { inlinePayloads: [{ name: "run", description: "Runs", inputSchema: { type: "object" } }] },
  ) {
    return this.put("aws:bedrock/agentcoreGatewayTarget:AgentcoreGatewayTarget", name, {
      name,
      targetId: name.toUpperCase(),
      gatewayIdentifier: "shop-abcdefghij",
      targetConfiguration: { mcp: { lambda: { lambdaArn: functionArn(name), toolSchema } } },
    });
  }

  /** A function and its target. `code` is the files of its zip, or the text of `index.js`. */
  tool(name, code, state = {}) {
    return this.target(name).put("aws:lambda/function:Function", name, {
      name,
      arn: functionArn(name),
      role: roleArn(name),
      runtime: "nodejs22.x",
      handler: "index.handler",
      timeout: 60,
      code: zipOf(typeof code === "string" ? { "index.js": code } : code),
      ...state,
    });
  }
}

/** Call inside `describe`. Gives a function that serves a store until the test ends, and collects its events. */
export function servingEachTest() {
  const servers = [];
  afterEach(() => Promise.all(servers.splice(0).map((server) => server.close())));
  return async (source, options) => {
    const events = [];
    const server = await serve(source.store ?? source, { onEvent: (event) => events.push(event), ...options });
    servers.push(server);
    return { ...server, events, url: server.gatewayUrl("default") };
  };
}

/** Sends one JSON-RPC request without a client. */
export async function post(url, method, params, { headers, send = fetch } = {}) {
  const body = JSON.stringify({ jsonrpc: "2.0", id: 7, method, params });
  const response = await send(url, { method: "POST", headers, body });
  return { status: response.status, headers: response.headers, ...(await response.json()) };
}

/** Waits for something that another process brings about. Mocha's timeout ends a wait in vain. */
export async function until(condition) {
  while (!condition()) await new Promise((resolve) => setTimeout(resolve, 10).unref());
}
