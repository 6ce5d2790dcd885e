import type { Tool } from "@modelcontextprotocol/sdk/types.js";
import type { ErrorObject, ValidateFunction } from "ajv";

const HEADING = "ValidationException - Parameter validation failed: Invalid request parameters:";
const MAX_FAULTS = 100;

const validators = new WeakMap<Tool, ValidateFunction>();

/** The gateway's complaint about a call's arguments, if it has one. */
export async function argumentFaults(tool: Tool, args: unknown): Promise<string | undefined> {
  const validate = validators.get(tool) ?? (await compile(tool));
  if (validate(args)) return undefined;
  const faults = (validate.errors ?? []).slice(0, MAX_FAULTS);
  const lines = faults.filter(({ keyword }) => keyword !== "required").map(describe);
  const missing = faults
    .filter(({ keyword }) => keyword === "required")
    .map(({ instancePath, params }) => `'${instancePath && `${instancePath}/`}${params.missingProperty}'`);
  if (missing.length > 0) lines.unshift(`Missing required field(s): ${missing.join(", ")}`);
  return complaint(lines);
}

export function complaint(faults: string[]): string {
  return [HEADING, ...faults].join("\n- ");
}

async function compile(tool: Tool): Promise<ValidateFunction> {
  const { Ajv } = await import("ajv");
  // An instance keeps all that it has compiled, so a shared one would grow with every reload.
  const ajv = new Ajv({
    allErrors: true,
    verbose: true,
    ownProperties: true,
    strict: false,
    meta: false,
    validateSchema: false,
    validateFormats: false,
  });
  // A pattern may be in another language's dialect, so it is left to the target.
  const validate = ajv.removeKeyword("pattern").compile(tool.inputSchema);
  validators.set(tool, validate);
  return validate;
}

function describe({ keyword, instancePath, params, data, message }: ErrorObject): string {
  const fault = keyword === "type" ? `has invalid type: ${typeOf(data)} found, ${params.type} expected` : message;
  return `Field '${instancePath}' ${fault}`;
}

function typeOf(value: unknown): string {
  if (value === null) return "null";
  if (Array.isArray(value)) return "array";
  return Number.isInteger(value) ? "integer" : typeof value;
}
