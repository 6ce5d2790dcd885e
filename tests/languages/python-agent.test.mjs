import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { DEVELOPER_CREDENTIALS } from "../../dist/local/serve/index.js";
import { deploy } from "../support/deploy.mjs";
import { signingFetch } from "../support/mcp.mjs";
import { servingEachTest } from "../support/served-stack.mjs";
import { ECHO, tool } from "../support/trees.mjs";

const AGENT = `
import json, os, urllib.error, urllib.request
import botocore.auth, botocore.awsrequest, botocore.session, uvicorn

def call(url):
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call",
                       "params": {"name": "echo___say", "arguments": {"text": "hello"}}}).encode()
    request = botocore.awsrequest.AWSRequest("POST", url, {"content-type": "application/json"}, body)
    credentials = botocore.session.get_session().get_credentials()
    botocore.auth.SigV4Auth(credentials, "bedrock-agentcore", os.environ["AWS_REGION"]).add_auth(request)
    try:
        with urllib.request.urlopen(urllib.request.Request(url, body, dict(request.headers))) as response:
            return json.load(response)["result"]["content"][0]["text"]
    except urllib.error.HTTPError as error:
        return json.dumps({"refused": error.code})

async def app(scope, receive, send):
    given = json.loads((await receive())["body"])
    answer = call(given.get("gateway", os.environ["BEDROCK_AGENTCORE_GATEWAY_URL"]))
    await send({"type": "http.response.start", "status": 200})
    await send({"type": "http.response.body", "body": answer.encode()})

if __name__ == "__main__":
    uvicorn.run(app, host="0.0.0.0", port=8080, lifespan="off")
`;

describe("a Python agent in the local cloud", () => {
  const serving = servingEachTest();

  it("calls a tool through its gateway as its own role, and is refused by another gateway", async () => {
    const tree = {
      functions: { echo: ECHO },
      tools: { echo: tool() },
      gateways: { own: { tools: ["echo"] }, other: { tools: ["echo"] } },
      agents: { bot: { path: "bot", gateway: "own" } },
    };
    const files = { "bot/agent.py": AGENT, "bot/requirements.txt": "botocore==1.40.0\nuvicorn==0.35.0\n" };
    const plane = await serving(await deploy(tree, { files }));
    const ask = async (payload) => {
      const request = { method: "POST", body: JSON.stringify(payload) };
      return (await signingFetch(DEVELOPER_CREDENTIALS)(`${plane.agentUrl("bot")}/invocations`, request)).json();
    };
    assert.deepEqual(await ask({}), { text: "hello" });
    assert.deepEqual(await ask({ gateway: plane.gatewayUrl("other") }), { refused: 403 });
  });
});
