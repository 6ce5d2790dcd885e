import assert from "node:assert/strict";
import * as pulumi from "@pulumi/pulumi";
import { describe, it } from "mocha";
import { Agent, Ai, Gateway } from "pulumi-agentcore";
import { resolve, schema } from "../../dist/provider/schema.js";
import { deploy, valueOf } from "../support/deploy.mjs";
import { DISCOVERY_URL, ECHO, lambdaArn, tool } from "../support/trees.mjs";

const credentials = { client: { clientId: "shop", clientSecret: "secret", discoveryUrl: DISCOVERY_URL } };
const agent = { memory: {}, endpoints: [{ name: "live" }] };
const programs = {
  Ai: () =>
    new Ai("shop", {
      functions: { echo: ECHO },
      tools: { echo: tool() },
      agents: { agent },
      credentials,
      memory: { chat: {} },
      browsers: { web: {} },
      codeInterpreters: { box: {} },
    }),
  Gateway: () => new Gateway("door", { tools: { echo: tool(lambdaArn("echo")) }, credentials }),
  Agent: () => new Agent("bot", agent),
};

/** The value at every leaf that the schema declares, by path. */
function leavesOf(value, type, path) {
  const { properties, additionalProperties } = resolve(type);
  if (!properties && !additionalProperties) return [[path, value]];
  const parts = Object.keys(properties ?? value);
  return parts.flatMap((key) => leavesOf(value[key], properties?.[key] ?? additionalProperties, `${path}.${key}`));
}

describe("the outputs in the schema", () => {
  for (const [name, program] of Object.entries(programs)) {
    it(`are what the class ${name} gives`, async () => {
      const { result } = await deploy(program);
      const type = schema.resources[`agentcore:index:${name}`];
      for (const [path, leaf] of leavesOf(result, type, name)) {
        assert.equal(typeof (await valueOf(pulumi.output(leaf))), "string", path);
      }
      const undeclared = Object.keys(result).filter(
        (key) => pulumi.Output.isInstance(result[key]) && key !== "urn" && !(key in type.properties),
      );
      assert.deepEqual(undeclared, []);
    });
  }
});
