import type { Builtin } from "../../runtime/catalogue";
import { VARIABLES, readBuiltinNames, readBuiltinSettings } from "../builtins";
import { type FunctionSpec, readEnvironment } from "../functions";
import type { Tool } from "../generated/types";
import type { Later } from "../later";
import type { Reading } from "../reading";
import { readRole } from "../role";
import { Site } from "../site";
import type { LambdaTarget } from "./lambda";
import { readToolSchema } from "./tool-schema";

/** The shipped function, as one entry of `tools` sets it up. */
export interface BuiltinFunctionSpec extends Pick<FunctionSpec, "key" | "environment" | "timeout" | "role" | "tags"> {
  builtins: Builtin[];
  secrets?: Later<string>;
}

const MAX_TIMEOUT_SECONDS = 900;
/** For a cold start, and for reading the secret. */
const START_SECONDS = 15;
/** For the variables that name the secret and the bucket. */
const ADDED_BYTES = 350;

export function readBuiltinTarget(written: Tool, site: Site, reading: Reading): LambdaTarget | undefined {
  const names = [written.builtin ?? []].flat();
  if (!/[^\s,]/.test(names.join())) {
    return site.at("builtin").error("names no tool. `pulumi-agentcore builtins` lists them.");
  }
  const builtins = readBuiltinNames(names, site.at("builtin"));
  const { environment, secrets } = readBuiltinSettings(builtins, written, site);
  const variables = { ...environment, [VARIABLES.tools]: builtins.map(({ name }) => name).join() };
  const slowest = Math.max(...builtins.map(({ seconds }) => seconds));
  const spec: BuiltinFunctionSpec = {
    key: String(site.path.at(-1)),
    builtins,
    secrets,
    environment: readEnvironment(variables, site.at("environment"), ADDED_BYTES),
    timeout: written.timeout ?? Math.min(slowest + START_SECONDS, MAX_TIMEOUT_SECONDS),
    role: readRole(written.role, site.at("role"), reading),
    tags: reading.tagsOf(undefined, site),
  };
  const definitions = builtins.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  // The user can do nothing about how our own schemas are converted, so the notes on that go to a site of their own.
  const tools = builtins.length > 0 ? readToolSchema(definitions, Site.ofArguments(site.origin.folder)) : undefined;
  return tools && { kind: "lambda", function: spec, tools };
}
