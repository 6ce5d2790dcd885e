import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { deploy } from "../support/deploy.mjs";
import { largeSpec, operationIds } from "./support.mjs";

async function deployApi(api, files) {
  const stack = await deploy({ tools: { api } }, { files });
  const { openApiSchema } = stack.one("AgentcoreGatewayTarget").targetConfiguration.mcp;
  return { ...openApiSchema, readable: stack.granted("shop.gateway.default", "s3:GetObject") };
}

describe("a spec's way to AWS", () => {
  const files = { "large.json": JSON.stringify(largeSpec()) };

  it("is through S3 for 500 operations and over 1 MB", async () => {
    assert.ok(files["large.json"].length > 2 ** 20);
    const { s3, readable } = await deployApi({ openapi: "large.json" }, files);
    assert.match(s3.uri, /\/[0-9a-f]{64}\.json$/);
    assert.deepEqual(readable, [s3.uri.replace("s3://", "arn:aws:s3:::").replace(/\w+\.json$/, "*")]);
  });

  it("is inline for five of them, with their schemas only", async () => {
    const { inlinePayload, readable } = await deployApi({ openapi: "large.json", operations: "group7" }, files);
    const sent = JSON.parse(inlinePayload.payload);
    assert.deepEqual(operationIds(sent), ["put7", "put107", "put207", "put307", "put407"]);
    assert.equal(Object.keys(sent.components.schemas).length, 5);
    assert.deepEqual(readable, []);
  });

  it("is a grant on the object for an S3 URI", async () => {
    assert.deepEqual(await deployApi({ openapi: "s3://specs/v1/pets.yml" }), {
      s3: { uri: "s3://specs/v1/pets.yml" },
      readable: ["arn:aws:s3:::specs/v1/pets.yml"],
    });
  });
});
