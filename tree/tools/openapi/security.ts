import type { KeyPlacement, TargetTraits } from "../target";
import type { Json, Node } from "./node";
import type { Operation } from "./operations";

/** What the picked operations ask of a caller. AWS takes no security in a spec: the tool's credentials stand for it. */
export function readSecurity(
  operations: readonly Operation[],
  spec: Node,
): Pick<TargetTraits, "securitySchemes" | "keyPlacement"> {
  const declared = spec.fields.swagger ? spec.at("securityDefinitions") : spec.at("components").at("securitySchemes");
  const schemeOf = (name: string): Json => declared.at(name).resolved()?.fields ?? {};
  const [required, offered] = [new Set<string>(), new Set<string>()];
  for (const { node } of operations) {
    const choices = (node.fields.security ? node : spec)
      .at("security")
      .items()
      .map(({ fields }) => Object.keys(fields));
    const isOptional = choices.some((names) => names.length === 0);
    for (const name of choices.flat()) (isOptional ? offered : required).add(name);
  }
  const inUse = [required, offered].find((names) => names.size > 0) ?? Object.keys(declared.fields);
  const isSigV4 = (name: string): boolean => /^awsSigv4$/i.test(String(schemeOf(name)["x-amazon-apigateway-authtype"]));
  const placements = [...inUse].filter((name) => !isSigV4(name)).flatMap((name) => placementOf(schemeOf(name)) ?? []);
  return { securitySchemes: [...required].filter((name) => !isSigV4(name)), keyPlacement: placements[0] };
}

function placementOf({ type, scheme, name, in: location }: Json): KeyPlacement | undefined {
  if (type === "http" && /^bearer$/i.test(String(scheme))) {
    return { location: "HEADER", parameterName: "Authorization", prefix: "Bearer" };
  }
  if (type !== "apiKey" || typeof name !== "string" || location === "cookie") return undefined;
  return { location: location === "query" ? "QUERY_PARAMETER" : "HEADER", parameterName: name };
}
