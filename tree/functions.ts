import path from "node:path";
import { FUNCTION_ARN } from "./definition/function";
import { type Environment, limitEnvironment } from "./environment";
import type { Function as Written, FunctionReference } from "./generated/types";
import { Deferred, type Later } from "./later";
import type { Reading, Tags } from "./reading";
import { type RoleSpec, readRole } from "./role";
import type { Site } from "./site";
import { EXTENSIONS, isFile, languagesOf, readInnerPath, readSourceFolder, sourceCode } from "./source";
import type { SourceCode } from "./source-code";
import { quote } from "./suggest";
import { readRetention } from "./telemetry";
import type { BuiltinFunctionSpec } from "./tools/builtin";

export interface FunctionSpec extends Omit<
  Written,
  "runtime" | "path" | "package" | "architecture" | "environment" | "role"
> {
  key: string;
  site: Site;
  handler: string;
  code: SourceCode;
  environment?: Later<Record<string, string>>;
  role: RoleSpec;
  tags?: Tags;
}

/** A function of this tree, the shipped one, or an existing one. */
export type FunctionLink = FunctionSpec | BuiltinFunctionSpec | { arn: Later<string>; site: Site };

const MAX_ENVIRONMENT_BYTES = 4096;

const RESERVED_VARIABLE = new RegExp(
  "^(AWS_(ACCESS_KEY|ACCESS_KEY_ID|SECRET_ACCESS_KEY|SESSION_TOKEN|REGION|DEFAULT_REGION|EXECUTION_ENV)|" +
    "AWS_LAMBDA_(FUNCTION_(NAME|MEMORY_SIZE|VERSION)|INITIALIZATION_TYPE|LOG_(GROUP|STREAM)_NAME|RUNTIME_API)|" +
    "LAMBDA_(TASK_ROOT|RUNTIME_DIR))$",
);

export function readFunction(written: Written, key: string, site: Site, reading: Reading): FunctionSpec | undefined {
  const { name, architecture } = written;
  if (name !== undefined) reading.claim(`the function name ${quote(name)}`, site.at("name"));
  const settings = {
    environment: readEnvironment(written.environment ?? {}, site.at("environment")),
    role: readRole(written.role, site.at("role"), reading),
    tags: reading.tagsOf(written.tags, site),
    logRetentionInDays: readRetention(written.logRetentionInDays, site.at("logRetentionInDays")),
  };
  const root = readSourceFolder(written.path, site);
  const handler = readInnerPath(written.handler, site.at("handler"));
  const entry = root && handler && findEntry(root, handler, written.runtime, site.at("handler"));
  if (!entry) return undefined;
  const code = sourceCode({ host: "function", root, entry, architecture }, written, site);
  return { ...written, key, site, handler, code, ...settings };
}

/** `addedBytes` is room for variables that are added when the function is created. */
export function readEnvironment(environment: Environment, site: Site, addedBytes = 0): FunctionSpec["environment"] {
  const names = Object.keys(environment);
  for (const name of names.filter((name) => RESERVED_VARIABLE.test(name))) {
    site.at(name).error("Lambda sets this variable itself and refuses another value. Remove it.");
  }
  if (names.length === 0) return undefined;
  // Lambda measures them as JSON, with its quotes and escapes.
  return limitEnvironment(environment, MAX_ENVIRONMENT_BYTES - addedBytes, site, JSON.stringify);
}

/** Finds the handler's file as Lambda's runtimes do: Node's ends at the first dot, Python's at the last. */
function findEntry(root: string, handler: string, runtime: string | undefined, site: Site): string | undefined {
  const nodeFile = handler.replace(/\.[^/]*$/, "");
  const pythonModule = handler.replace(/\.[^.]*$/, "").replaceAll(".", "/");
  const candidates = {
    node: EXTENSIONS.node.map((extension) => nodeFile + extension),
    python: [`${pythonModule}.py`, `${pythonModule}/__init__.py`],
  };
  const find = (language: SourceCode["language"]): string[] =>
    [candidates[language].find((file) => isFile(path.join(root, file)))].filter((file) => file !== undefined);
  const found = languagesOf(runtime).flatMap(find);
  if (found.length === 1) return found[0];
  if (found.length > 1) return site.error(`could be ${found.join(" or ")}. Set runtime.`);
  const [other] = languagesOf(undefined).flatMap(find);
  if (other) return site.error(`${other} does not run on ${runtime}. Change runtime, or remove it.`);
  const expected = languagesOf(runtime).map((language) =>
    language === "node" ? `${nodeFile}.ts, ${nodeFile}.js` : `${pythonModule}.py`,
  );
  return site.error(
    `there is no file ${expected.join(" or ")}. Name the file and its function, as in handlers/pricing.handler.`,
  );
}

export function readFunctionLink(
  written: Later<string> | FunctionReference,
  site: Site,
  reading: Reading,
): FunctionLink | undefined {
  if (typeof written === "string" && !written.startsWith("arn:")) return reading.functions.find(written, site);
  if (typeof written === "string" || written instanceof Deferred)
    return { arn: site.whenKnown(written, checkArn), site };
  if (written.arn && !written.name) return { arn: written.arn, site };
  if (written.name && !written.arn) return reading.functions.find(written.name, site.at("name"));
  return site.error("needs either name, for a key of functions, or arn.");
}

function checkArn(arn: string, site: Site): string {
  if (!FUNCTION_ARN.pattern.test(arn)) site.error(`must be ${FUNCTION_ARN.expected}.`);
  return arn;
}
