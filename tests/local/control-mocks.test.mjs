import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { getRegionOutput } from "@pulumi/aws/getRegion.js";
import { Function as LambdaFunction } from "@pulumi/aws/lambda/function.js";
import { Provider } from "@pulumi/aws/provider.js";
import pulumi from "@pulumi/pulumi";
import { strFromU8, unzipSync } from "fflate";
import { beforeEach, describe, it } from "mocha";
import { LocalCloud } from "../../dist/local/cloud.js";
import { describeResources, mocksFor } from "../../dist/local/mocks.js";
import { folderWith } from "../support/folders.mjs";

const SETTINGS = { role: "arn:aws:iam::123456789012:role/outside", runtime: "nodejs22.x", handler: "index.handler" };

describe("the local cloud behind Pulumi's mocks", () => {
  let folder, cloud;
  beforeEach(async () => {
    folder = folderWith({ "code.zip": "zipped", "lib/a.js": "a" });
    cloud = LocalCloud.open({ programDirectory: folder });
    await pulumi.runtime.setMocks(mocksFor(cloud), "shop", "dev");
  });

  it("describes resources without their secrets or absolute paths", async () => {
    const { environment } = new LambdaFunction("pricing", {
      ...SETTINGS,
      code: new pulumi.asset.FileArchive(path.join(folder, "code.zip")),
      environment: { variables: { TOKEN: pulumi.secret("hunter2") } },
    });
    assert.equal(await pulumi.isSecret(environment), true);
    const [{ name, inputs }] = describeResources(cloud);
    assert.equal(name, "pricing");
    assert.equal(inputs.code.path, "code.zip");
    assert.deepEqual(inputs.environment, { variables: { TOKEN: "[secret]" } });
    assert.equal(cloud.store.all()[0].state.environment.variables.TOKEN, "hunter2");
  });

  it("zips an archive of assets", async () => {
    const code = new pulumi.asset.AssetArchive({
      "index.js": new pulumi.asset.StringAsset("index"),
      vendor: new pulumi.asset.FileArchive("lib"),
    });
    await new LambdaFunction("pricing", { ...SETTINGS, code }).arn.promise();
    const entries = Object.entries(unzipSync(fs.readFileSync(cloud.store.all()[0].state.code.file)));
    const texts = Object.fromEntries(entries.map(([name, bytes]) => [name, strFromU8(bytes)]));
    assert.deepEqual(texts, { "index.js": "index", "vendor/a.js": "a" });
  });

  it("follows an explicit provider's region", async () => {
    const provider = new Provider("ireland", { region: "eu-west-1" });
    const code = new pulumi.asset.FileArchive("code.zip");
    const { arn } = new LambdaFunction("pricing", { ...SETTINGS, code }, { provider });
    assert.match(await arn.promise(), /^arn:aws:lambda:eu-west-1:123456789012:function:pricing-[0-9a-f]{7}$/);
    assert.equal(await getRegionOutput({}, { provider }).region.promise(), "eu-west-1");
    assert.equal(await getRegionOutput().region.promise(), "us-east-1");
  });

  it("names the resource that it refuses", async () => {
    const resource = { type: "aws:iam/role:Role", name: "caller", inputs: {}, custom: true };
    await assert.rejects(mocksFor(cloud).newResource(resource), /creating caller .*assumeRolePolicy is required/);
  });
});
