import assert from "node:assert/strict";
import * as pulumi from "@pulumi/pulumi";
import { describe, it } from "mocha";
import { Agent, Ai, Gateway } from "pulumi-agentcore";
import { deployProgram } from "../../dist/cli/testing/program.js";
import { deploy } from "../support/deploy.mjs";
import { lambdaArn, tool } from "../support/trees.mjs";

const tools = { echo: tool(lambdaArn("echo")) };

describe("a component in a larger program", () => {
  it("names an attachment by its policy, wherever and however that is given", async () => {
    const [a, b] = ["A", "B"].map((name) => `arn:aws:iam::aws:policy/${name}`);
    const namesOf = async (managedPolicies) => {
      const { plan } = await deploy(() => new Gateway("door", { tools, role: { managedPolicies } }));
      return plan.filter(({ type }) => type.endsWith("Attachment")).map(({ name, inputs }) => [name, inputs.policyArn]);
    };
    const plain = await namesOf([a, b]);
    assert.equal(plain.length, 2);
    assert.deepEqual(await namesOf([pulumi.output(b), pulumi.output(a), a]), plain);
  });

  it("takes the wildcards in a user's S3 key as text", async () => {
    const artifact = { s3: { bucket: "code", key: "a*/b?.zip" } };
    const stack = await deploy(() => new Agent("bot", { artifact, handler: "main.py" }));
    assert.deepEqual(stack.granted("bot", "s3:GetObject"), ["arn:aws:s3:::code/a${*}/b${?}.zip"]);
  });

  it("refuses a bad value when its Output resolves", async () => {
    const program = () => new Gateway("door", { tools, kmsKey: pulumi.output("no key") });
    await assert.rejects(deploy(program), /kmsKey/);
  });

  it("names a key alias that AWS does not have, without a stack trace", async () => {
    const program = async () => {
      const call = ({ token }) => {
        if (token.includes("kms")) throw Object.assign(new Error(), { details: "NotFoundException" });
        return { arn: "arn:aws:iam::123456789012:root", region: "us-east-1" };
      };
      await pulumi.runtime.setMocks({ call, newResource: ({ name }) => ({ id: name, state: {} }) });
      return new Gateway("door", { tools, kmsKey: "alias/typo" });
    };
    await assert.rejects(deployProgram(program, { project: "test", stack: "dev" }), ({ stack }) => {
      assert.match(stack, /cannot look up the KMS key alias\/typo.*NotFoundException$/);
      return true;
    });
  });

  it("refuses a name that it has under another parent", async () => {
    const under = (type) => new Gateway("door", { tools }, { parent: new pulumi.ComponentResource(type, "team") });
    await assert.rejects(
      deploy(() => ["a:b:Sales", "a:b:Support"].map(under)),
      /another Gateway named "door"/,
    );
  });

  it("keeps clear of other components with the same keys", async () => {
    const tree = { tools, agents: { bot: { memory: {} } } };
    const stack = await deploy(() => [new Ai("a", tree), new Ai("b", tree), new Gateway("a", { tools })]);
    assert.equal(new Set(stack.all("AgentcoreGateway").map(({ name }) => name)).size, 3);
  });
});
