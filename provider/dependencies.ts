import { ConstructRequest } from "@pulumi/pulumi/proto/provider_pb";
import { specialOutputValueSig, specialSigKey } from "@pulumi/pulumi/runtime/rpc";
import { type JavaScriptValue, Struct } from "google-protobuf/google/protobuf/struct_pb";
import { type TypeSpec, partOf, schema } from "./schema";

/**
 * Rewrites each request's dependencies before Pulumi's SDK reads them. Given dependencies per input, the SDK crashes on
 * a `null`, as in a tool's schema, and wraps a whole section from Java in one Output.
 */
export function repairDependencies(): void {
  const deserialize = ConstructRequest.deserializeBinary;
  ConstructRequest.deserializeBinary = (bytes) => withRepairedDependencies(deserialize(bytes));
}

/** The component depends on whatever its inputs do, and Outputs at the leaves keep their own dependencies. */
function withRepairedDependencies(request: ConstructRequest): ConstructRequest {
  const inputs = request.getInputs()?.toJavaScript() ?? {};
  const all = new Set(request.getDependenciesList());
  request.getInputdependenciesMap().forEach((dependencies, key) => {
    const urns = dependencies.getUrnsList();
    for (const urn of urns) all.add(urn);
    const [value, type] = [inputs[key], schema.resources[request.getType()]?.inputProperties[key]];
    if (value && urns.length > 0 && !namesDependencies(value)) inputs[key] = arnsAsOutputs(value, type, urns);
  });
  request.clearInputdependenciesMap();
  return request.setInputs(Struct.fromJavaScript(inputs)).setDependenciesList([...all]);
}

function namesDependencies(value: JavaScriptValue): boolean {
  if (typeof value !== "object" || value === null) return false;
  return specialSigKey in value ? "dependencies" in value : Object.values(value).some(namesDependencies);
}

/**
 * Java sends a known Output as its bare value. Some children are named by whether an ARN is an Output, and those
 * names must be the same in a preview, where it may be unknown, and in other languages.
 */
function arnsAsOutputs(value: JavaScriptValue, type: TypeSpec | undefined, dependencies: string[]): JavaScriptValue {
  if (!type || value === null) return value;
  if (typeof value !== "object") {
    const isArn = typeof value === "string" && value.startsWith("arn:") && !type.plain && !type.$ref;
    return isArn ? { [specialSigKey]: specialOutputValueSig, value, dependencies } : value;
  }
  if (specialSigKey in value) return value;
  const convert = (part: unknown, key: string | number): JavaScriptValue =>
    arnsAsOutputs(part as JavaScriptValue, partOf(type, String(key)), dependencies);
  if (Array.isArray(value)) return value.map(convert);
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, convert(part, key)]));
}
