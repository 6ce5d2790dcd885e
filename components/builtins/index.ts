import { gather, whenKnown } from "../../tree/later";
import type { BuiltinFunctionSpec } from "../../tree/tools/builtin";
import type { Context } from "../context";
import { type CreatedFunction, createFunction } from "../function";
import { zipBundle } from "./bundle";
import { supplyFilesBucket } from "./files";
import { supplySecrets } from "./secrets";

/** The function that answers an entry's built-in tools, created on first use. */
export function builtinFunctionOf(spec: BuiltinFunctionSpec, context: Context): CreatedFunction {
  return context.once(spec, () => {
    const owner = context.root.entry("builtin", spec.key);
    const supplies = [
      ...(spec.secrets ? [supplySecrets(owner, spec.secrets)] : []),
      ...(spec.builtins.some(({ makesFiles }) => makesFiles) ? [supplyFilesBucket(owner)] : []),
    ];
    const parts = gather([spec.environment, ...supplies.map(({ variables }) => variables)]);
    const settings = {
      ...spec,
      environment: whenKnown(parts, (known): Record<string, string> => Object.assign({}, ...known)),
      handler: "index.handler",
      runtime: "nodejs22.x",
      architectures: ["arm64"],
      memorySize: 1024,
    };
    const grants = supplies.flatMap((supply) => supply.grants);
    return createFunction(owner, settings, zipBundle("builtins", context), grants);
  });
}
