import type picomatchType from "picomatch";
import type { Site } from "../../site";
import { quote } from "../../suggest";
import { isPortable, notPortable } from "../tool-name";
import type { Node } from "./node";

export interface Operation {
  /** The tool's name. */
  name: string;
  /** The spec's own `operationId`. */
  id?: string;
  path: string;
  method: string;
  node: Node;
  pathItem: Node;
}

const METHODS = ["get", "put", "post", "delete", "options", "head", "patch", "trace"];

/** Empty where a name must be derived, as for an id in another alphabet. */
function nameFor(id = ""): string {
  if (/^[\w.-]+$/.test(id)) return id;
  return /[A-Za-z]/.test(id) ? id.replace(/[^\w.-]+/g, "_").replace(/^_+|(?<=[^_])_$/g, "") : "";
}

/** Every operation of a spec. Names are given before any is picked, so picking never changes one. */
export function listOperations(spec: Node): Operation[] {
  const operations: Operation[] = [];
  const routes = spec.at("paths").resolved()?.entries() ?? [];
  for (const [path, entry] of routes.filter(([key]) => !key.startsWith("x-"))) {
    const pathItem = entry.resolved();
    for (const [key, item] of pathItem?.entries() ?? []) {
      const method = key.toLowerCase();
      const node = METHODS.includes(method) ? item.resolved() : undefined;
      if (!pathItem || !node) continue;
      const written = node.at("operationId").asWritten();
      const id = typeof written === "string" && written !== "" ? written : undefined;
      operations.push({ name: nameFor(id), id, path, method, node, pathItem });
    }
  }
  deriveNames(operations);
  return operations;
}

function deriveNames(operations: Operation[]): void {
  const taken = new Set(operations.map(({ name }) => name));
  const counts = new Map<string, number>();
  const route = ({ path, method }: Operation): string => `${path} ${method}`;
  const unnamed = operations.filter(({ name }) => !name).sort((left, right) => (route(left) < route(right) ? -1 : 1));
  for (const operation of unnamed) {
    const words = operation.path.replaceAll("{", " by ").match(/[A-Za-z0-9]+/g) ?? [];
    const base = [operation.method, ...words].join("_");
    operation.name = base;
    while (taken.has(operation.name)) {
      counts.set(base, (counts.get(base) ?? 1) + 1);
      operation.name = `${base}_${counts.get(base)}`;
    }
    taken.add(operation.name);
  }
}

/** The operations that `patterns` picks, by id, tag or glob. */
export function pickOperations(all: Operation[], patterns: readonly string[], site: Site): Operation[] {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- Reading is synchronous, and most trees need no globs.
  const picomatch = require("picomatch") as typeof picomatchType;
  const labels = all.map(({ name, id, node }) => [
    name,
    id ?? name,
    ...node
      .at("tags")
      .items()
      .map((tag) => String(tag.asWritten())),
  ]);
  const choices = new Set(labels.flat());
  const picked = all.map(() => patterns[0]?.startsWith("!"));
  patterns.forEach((pattern, position) => {
    const glob = pattern.replace(/^!/, "");
    // In `bash` mode a star also matches the slash of an id such as `repos/get`.
    const isMatch = glob ? picomatch(glob, { bash: true, dot: true, noextglob: true }) : () => false;
    const matches = labels.flatMap((own, index) =>
      own.some((label) => label === glob || isMatch(label)) ? [index] : [],
    );
    for (const index of matches) picked[index] = glob === pattern;
    if (matches.length === 0) {
      site.at(position).error(`${quote(glob)} matches no operation's id or tag. ${site.suggest(glob, choices)}`);
    }
  });
  return all.filter((_operation, index) => picked[index]);
}

export function checkNames(operations: readonly Operation[]): void {
  const holders = new Map<string, Operation>();
  for (const operation of operations) {
    const { name, node } = operation;
    const holder = holders.get(name);
    if (holder) {
      const other = `${holder.method.toUpperCase()} ${holder.path}`;
      node.site
        .at("operationId")
        .error(`gives the tool name ${quote(name)}, and so does ${other}. Rename one of them.`);
    }
    holders.set(name, operation);
  }
  warnOnce(
    operations.filter(({ id, name }) => id && id !== name),
    (name) => `has characters that a tool's name cannot, so the tool is ${quote(name)}.`,
  );
  warnOnce(
    operations.filter(({ id, name }) => id === name && !isPortable(name)),
    notPortable,
  );
}

function warnOnce([first, ...more]: Operation[], message: (name: string) => string): void {
  const others = more.length > 0 ? ` The same goes for ${more.length} more.` : "";
  first?.node.site.at("operationId").warn(message(first.name) + others);
}
