import path from "node:path";
import { ROOTS } from "../definition";
import { FILE_INPUTS } from "../definition/file";
import { Document, DocumentError, readText } from "../document";
import { Deferred, type Later } from "../later";
import { excessOf } from "../limits";
import { type Path, formatPath } from "../problems";
import { type Origin, type Report, Site } from "../site";
import { closest, quote } from "../suggest";
import { TREE_SCHEMA } from "./intrinsics";
import { type Lookup, Lookups } from "./lookups";
import { Node } from "./node";
import { Outline } from "./outline";
import { Resolver } from "./resolver";
import { composeTree } from "./service";
import { type FileInputs, FileSources } from "./sources";
import { respelt } from "./spelling";

/** A tree in the shape of `Ai`'s arguments, with the site that maps it back to its file. */
export interface TreeFile {
  tree: Record<string, unknown>;
  site: Site;
  service: Service;
}

/** What a file says of the stack that it is meant for, and asks of it. */
export interface Service {
  name?: string;
  region?: { name: Later<string>; site: Site };
  /** Whoever deploys the tree must supply each of these. */
  lookups: Lookup[];
}

const MOST_LISTED = 30;

/** Reads a file in the shape of `serverless.yml`. */
export function readTreeFile(file: string, inputs: FileInputs, report: Report): TreeFile | undefined {
  const folder = path.dirname(file);
  report.addPrivateFiles([file]);
  try {
    const document = new Document(readText(file), TREE_SCHEMA);
    const root = new Node(document.value, { file, document });
    const outline = new Outline(new Resolver(report, folder, new Lookups()));
    return readService(root, inputs, outline);
  } catch (error) {
    if (!(error instanceof DocumentError)) throw error;
    const site = new Site(report, { folder, locate: () => ({ path: [], file, line: error.line }) });
    return site.error(`the file ${error.message}`);
  }
}

function readService(root: Node, inputs: FileInputs, outline: Outline): TreeFile | undefined {
  const { resolver } = outline;
  const sources = (resolver.sources = new FileSources(root, inputs, outline));
  const region = readRegion(root, outline);
  if (typeof region?.name === "string") sources.region = region.name;

  const written = outline.at(root, "ai");
  if (!written || !outline.isMap(written)) return explainNoTree(root, outline);
  const ai = respelt(written, ROOTS.Ai, outline);
  const inputKeys = Object.keys(FILE_INPUTS);
  for (const [key, node] of outline.entries(ai)) {
    if (key === "functions") outline.error(node, "belongs at the top of the file, beside ai. Move it.");
    if (inputKeys.includes(key.toLowerCase()))
      outline.error(node, "is an argument of Ai, which a file cannot set. Remove it.");
  }

  const composed = composeTree(root, ai, outline);
  const tree = resolver.resolveOrReport(composed, { path: [], guarded: false }) as Record<string, unknown>;
  const excess = excessOf(tree);
  if (excess) throw new DocumentError(excess);
  const name = outline.word(outline.at(root, "service", "name") ?? outline.at(root, "service"));
  listIgnored(outline);
  return {
    tree,
    service: { name, region, lookups: resolver.lookups.all },
    site: new Site(resolver.report, { folder: resolver.folder, locate: (at) => locate(at, composed, root, resolver) }),
  };
}

function readRegion(root: Node, outline: Outline): Service["region"] {
  const node = outline.at(root, "provider", "region");
  const name = node && outline.resolver.resolveOrReport(node);
  if (!node || name === undefined) return undefined;
  if (name instanceof Deferred || (typeof name === "string" && /^[a-z]+(-[a-z]+)+-\d+$/.test(name))) {
    return { name, site: outline.resolver.siteOf(node) };
  }
  return outline.error(node, "must be a region, such as us-east-1.");
}

const NO_TREE = 'the file has no ai tree. Put tools, gateways and agents under a top-level key "ai".';

function explainNoTree(root: Node, outline: Outline): undefined {
  const keys = outline.entries(root).map(([key]) => key);
  const found = closest("ai", keys) ?? keys.find((key) => /^(tools|gateways|agents)$/.test(key));
  return outline.error(root, NO_TREE + (found && found !== "ai" ? ` Check ${quote(found)}.` : ""));
}

function listIgnored({ ignored, resolver }: Outline): void {
  const [first] = ignored;
  if (!first) return;
  const names = ignored.map(
    ({ node, meant }) => formatPath(node.path) + (meant ? ` (did you mean ${quote(meant)}?)` : ""),
  );
  const more = names.length > MOST_LISTED ? ` and ${names.length - MOST_LISTED} more` : "";
  const site = new Site(resolver.report, {
    folder: resolver.folder,
    locate: () => ({ ...first.node.place, path: [] }),
  });
  site.warn(
    `not deployed: ${names.slice(0, MOST_LISTED).join(", ")}${more}. Declare what you need of these in the Pulumi program.`,
  );
}

/** Where a value of the tree was written: through variables, and under `provider` if it came from there. */
function locate(treePath: Path, composed: Node, root: Node, resolver: Resolver): ReturnType<Origin["locate"]> {
  let node = composed;
  let shown: Path = treePath[0] === "functions" ? [] : ["ai"];
  for (const step of treePath) {
    const parent = resolver.peek(node);
    node = parent.child(step);
    const isPlaced = node.source === root.source && (parent.value as Record<string, unknown>)?.[step] instanceof Node;
    shown = isPlaced ? node.path : [...shown, step];
  }
  const opened = resolver.peek(node);
  const { place } = typeof opened.value === "object" ? node : opened;
  return { ...place, written: resolver.writtenAt(opened, treePath), path: shown };
}
