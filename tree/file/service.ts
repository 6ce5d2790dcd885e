import { lambdaFunction } from "../definition/function";
import { closest, quote, suggest } from "../suggest";
import { functionWithDefaults, packageWithDefaults, roleByArn } from "./functions";
import { functionId } from "./ids";
import { intrinsicIn } from "./intrinsics";
import type { Node } from "./node";
import type { Outline } from "./outline";
import { respelt } from "./spelling";

const words = (text: string): string[] => text.split(" ");

/** For each map: the keys that are read or mean nothing to a deployment, and Serverless's others that look like typos. */
const KEYS = {
  top: {
    read: words("ai functions service provider package custom params stages useDotenv"),
    silent: words(
      "frameworkVersion configValidationMode org app licenseKey disabledDeprecations deprecationNotificationMode variablesResolutionMode $schema",
    ),
    others: words("resources plugins layers outputs build state"),
  },
  provider: {
    read: words(
      "name region stage stackName runtime architecture memorySize timeout environment tags stackTags vpc layers " +
        "logRetentionInDays kmsKeyArn ecr iam role iamRoleStatements iamManagedPolicies rolePermissionsBoundary",
    ),
    silent: words("lambdaHashingVersion deploymentMethod"),
    others: words("logs alb s3 apiName profile tracing cfnRole runtimeManagement"),
  },
};

/** The tree that a file describes, in the shape of `Ai`'s arguments, with what the service sets for all entries. */
export function composeTree(root: Node, ai: Node, outline: Outline): Node {
  const provider = outline.at(root, "provider");
  sortKeys(root, KEYS.top, outline);
  sortKeys(provider, KEYS.provider, outline);
  checkProvider(root, outline);

  const functions = outline.functions(root);
  const keysById = new Map(functions.map(([key]) => [`${functionId(key)}.Arn`, key]));
  const withRole = (entry: Node): Node =>
    outline.changed(entry, { role: roleByArn(outline.at(entry, "role"), outline) });
  const section = (name: string, change: (entry: Node) => Node): Node | undefined => {
    const map = outline.at(ai, name);
    if (!map || !outline.isMap(map)) return map;
    const entries = outline.entries(map).map(([key, entry]) => [key, outline.isMap(entry) ? change(entry) : entry]);
    return map.composed(Object.fromEntries(entries));
  };
  const defaultTags = outline.at(root, "custom", "agentCore", "defaultTags");

  return outline.changed(ai, {
    functions: composeFunctions(root, outline),
    tools: section("tools", (tool) => outline.changed(tool, { function: functionKey(tool, keysById, outline) })),
    agents: section("agents", (agent) => composeAgent(withRole(agent), withRole, root, outline)),
    ...Object.fromEntries(
      ["gateways", "memory", "browsers", "codeInterpreters"].map((name) => [name, section(name, withRole)]),
    ),
    tags: outline.merged(outline.at(provider, "stackTags"), defaultTags, outline.at(ai, "tags")),
  });
}

function sortKeys(map: Node | undefined, { read, silent, others }: typeof KEYS.top, outline: Outline): void {
  const entries = outline.entries(map);
  const unused = read.filter((key) => !entries.some(([written]) => written === key));
  for (const [key, node] of entries.filter(([key]) => !read.includes(key) && !silent.includes(key))) {
    const meant = others.includes(key) ? undefined : closest(key, unused);
    // Two edits turn most short words into another, and a file may keep its anchors under any key.
    if (meant && meant.length > "stages".length)
      outline.error(node, `unknown key ${quote(key)}. Did you mean ${quote(meant)}?`);
    else outline.ignored.push({ node, meant });
  }
}

function checkProvider(root: Node, outline: Outline): void {
  const provider = outline.at(root, "provider");
  const name = outline.isMap(provider) ? outline.at(provider, "name") : provider;
  if (name && outline.word(name)?.toLowerCase() !== "aws") outline.error(name, "must be aws.");
  const skip = (map: Node | undefined, read: string[]): void => {
    for (const [key, node] of outline.entries(map)) {
      if (!read.includes(key)) outline.ignored.push({ node, meant: closest(key, read) });
    }
  };
  skip(outline.at(provider, "iam"), ["role"]);
  skip(outline.at(provider, "iam", "role"), words("statements managedPolicies permissionsBoundary tags mode"));
  skip(outline.at(provider, "ecr"), ["images"]);
  skip(outline.at(root, "package"), words("patterns include exclude individually excludeDevDependencies artifact"));
  skip(outline.at(root, "custom", "agentCore"), ["defaultTags"]);
}

function composeFunctions(root: Node, outline: Outline): Node | undefined {
  const written = outline.at(root, "functions");
  if (!written || !outline.items(written).every((map) => outline.isMap(map))) return written;
  const composed = new Map<string, Node>();
  for (const [key, entry] of outline.functions(root)) {
    if (composed.has(key)) outline.error(entry, "is declared twice. Remove one, or rename it.");
    const own = respelt(entry, lambdaFunction, outline);
    composed.set(key, outline.isMap(own) ? functionWithDefaults(own, root, outline) : own);
  }
  return written.composed(Object.fromEntries(composed));
}

/** A function of the file that a tool names by its ARN is the same as one named by its key, and is easier to order. */
function functionKey(tool: Node, keysById: Map<string, string>, outline: Outline): Node | undefined {
  const written = outline.at(tool, "function");
  const arn = outline.at(written, "arn") ?? written;
  if (intrinsicIn(outline.valueOf(arn)) !== "Fn::GetAtt") return written;
  const name = outline.items(outline.at(arn, "Fn::GetAtt")).map((part) => outline.word(part));
  const key = keysById.get(name.join("."));
  return key === undefined ? written : written?.holding(key);
}

function composeAgent(agent: Node, withRole: (entry: Node) => Node, root: Node, outline: Outline): Node {
  const [artifact, memory, own] = ["artifact", "memory", "package"].map((key) => outline.at(agent, key));
  const isZipped = outline.at(agent, "handler") && !artifact && !outline.at(own, "artifact");
  const image = declaredImage(outline.at(artifact, "image"), root, outline);
  return outline.changed(agent, {
    artifact: artifact && image ? outline.changed(artifact, { image }) : artifact,
    memory: memory && outline.isMap(memory) ? withRole(memory) : memory,
    package: isZipped ? packageWithDefaults(own, root, outline) : own,
  });
}

/** The entry of `provider.ecr.images` that an agent names. */
function declaredImage(image: Node | undefined, root: Node, outline: Outline): Node | undefined {
  const images = outline.at(root, "provider", "ecr", "images");
  const key = images && typeof outline.valueOf(image) === "string" ? outline.word(image) : undefined;
  if (!image || key === undefined || key.includes("/")) return undefined;
  const declared = outline.at(images, key);
  if (declared) return outline.at(declared, "uri") ?? declared;
  const keys = outline.entries(images).map(([name]) => name);
  return outline.resolver.faulty(image, `${quote(key)} is not a key of provider.ecr.images. ${suggest(key, keys)}`);
}
