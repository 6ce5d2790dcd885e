import fs from "node:fs";
import path from "node:path";
import { globSync } from "tinyglobby";
import { FUNCTION_TOKENS } from "../resources/functions";

const ANY = { $ref: "pulumi.json#/Any" };

function propertiesIn(source: string, pattern: RegExp): object {
  return Object.fromEntries([...source.matchAll(pattern)].map(([, name]) => [name, ANY]));
}

function resourceIn(source: string): object {
  return {
    inputProperties: propertiesIn(source, /resourceInputs\["(\w+)"\] = .*\bargs\b/g),
    properties: propertiesIn(source, /resourceInputs\["(\w+)"\]/g),
  };
}

/** `aws:kms/getKey:getKey` is declared in `kms/getKey.d.ts`, and `aws:index/getRegion:getRegion` in `getRegion.d.ts`. */
function functionOf(token: string, sdk: string): object {
  const [, module = "", name] = token.split(/[:/]/);
  const source = fs.readFileSync(path.join(sdk, module === "index" ? "" : module, `${name}.d.ts`), "utf8");
  return {
    inputs: { type: "object", properties: propertiesIn(source, /^ {4}(\w+)\??:/gm) },
    outputs: { type: "object", properties: propertiesIn(source, /^ {4}readonly (\w+)\??:/gm) },
  };
}

/**
 * A YAML program has no SDK, so Pulumi asks the provider what it offers. The real schema ships only inside the real
 * plugin; this one has the names of the resources and their properties, read from the Node SDK, and no types.
 */
export function schemaOf(name: string): string {
  const sdk = path.dirname(require.resolve(`@pulumi/${name}/package.json`));
  const read = (file: string): string => fs.readFileSync(path.join(sdk, file), "utf8");
  const resources = globSync(["*.js", "*/*.js", "!provider.js"], { cwd: sdk }).flatMap((file) => {
    const source = read(file);
    const token = /__pulumiType = '(.+)'/.exec(source)?.[1];
    return token ? [[token, resourceIn(source)]] : [];
  });
  const functions = FUNCTION_TOKENS.filter((token) => token.startsWith(`${name}:`));
  return JSON.stringify({
    name,
    version: (JSON.parse(read("package.json")) as { version: string }).version,
    meta: name === "aws" ? { moduleFormat: "(.*)(?:/[^/]*)" } : undefined,
    provider: resourceIn(read("provider.js")),
    resources: Object.fromEntries(resources),
    functions: Object.fromEntries(functions.map((token) => [token, functionOf(token, sdk)])),
  });
}
