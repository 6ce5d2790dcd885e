import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { describe, it } from "mocha";
import { folderWith, repository } from "../support/folders.mjs";
import { providerFolder, pulumi, run } from "../support/languages.mjs";

const schemaFile = path.join(repository, "schema.json");
const schema = JSON.parse(fs.readFileSync(schemaFile, "utf8"));

const properties = Object.entries({ ...schema.resources, ...schema.types }).flatMap(([token, type]) =>
  [...Object.entries(type.inputProperties ?? {}), ...Object.entries(type.properties ?? {})].map(([key, property]) => ({
    place: `${token}.${key}`,
    ...property,
  })),
);
const placesWhere = (test) => properties.filter(test).map(({ place }) => place);
const unionsIn = (type) => (type ? [type.oneOf ?? [], ...unionsIn(type.items ?? type.additionalProperties)] : []);
const resolve = (type) => schema.types[type.$ref?.replace("#/types/", "")] ?? type;

describe("schema.json", () => {
  it("is what the definition generates, as are the reference pages", () =>
    run(repository, "npm", ["run", "-s", "generate", "--", "--check"]));

  it("passes pulumi schema check", () => pulumi(folderWith(), ["schema", "check", schemaFile]));

  it("is what the provider serves", async () => {
    const served = JSON.parse(await pulumi(folderWith(), ["package", "get-schema", providerFolder]));
    assert.deepEqual(Object.keys(served.resources).sort(), Object.keys(schema.resources).sort());
    assert.deepEqual(Object.keys(served.types).sort(), Object.keys(schema.types).sort());
  });

  it("describes every property", () => {
    assert.deepEqual(
      placesWhere(({ description }) => !description),
      [],
    );
  });

  it("gives types and defaults", () => {
    const { timeout, handler } = schema.types["agentcore:index:Function"].properties;
    assert.deepEqual([timeout.type, timeout.default, timeout.plain], ["integer", 6, undefined]);
    assert.deepEqual([handler.type, handler.plain], ["string", true]);
  });

  it("has no union that an SDK would break", () => {
    const breaksPython = (union) => union.some(({ type }) => type === "array");
    const breaksGo = (union) =>
      union.some((type) => resolve(type).enum) && union.some((type) => resolve(type).type !== "string");
    assert.deepEqual(
      placesWhere((type) => unionsIn(type).some((union) => breaksPython(union) || breaksGo(union))),
      [],
    );
  });
});
