import path from "node:path";
import { Document, DocumentError, readText } from "./document";
import { isRecord } from "./later";
import type { Path } from "./problems";
import { type Report, Site } from "./site";
import { closest, quote } from "./suggest";

/** A tree in the shape of `Ai`'s arguments, with the site that maps it back to its file. */
export interface TreeFile {
  tree: Record<string, unknown>;
  site: Site;
  service: Service;
}

/** What a file says of the stack that it is meant for. */
export interface Service {
  name?: string;
  region?: string;
}

/** In a file, `functions` stands at the top and every other key under `ai`. */
const pathInFile = (treePath: Path): Path => (treePath[0] === "functions" ? treePath : ["ai", ...treePath]);

/** Reads a file in the shape of `serverless.yml`. */
export function readTreeFile(file: string, report: Report): TreeFile | undefined {
  const folder = path.dirname(file);
  report.files.add(file);
  let document: Document;
  try {
    document = new Document(readText(file));
  } catch (error) {
    if (!(error instanceof DocumentError)) throw error;
    return new Site(report, { folder, locate: () => ({ path: [], file, line: error.line }) }).error(
      `the file ${error.message}`,
    );
  }
  const top = new Site(report, { folder, locate: (path) => ({ ...document.positionOf(path), path, file }) });
  const content = isRecord(document.value) ? document.value : {};
  if (!isRecord(content.ai)) {
    const found =
      closest("ai", Object.keys(content)) ?? Object.keys(content).find((key) => /^(tools|gateways|agents)$/.test(key));
    const hint = found && found !== "ai" ? ` Check ${quote(found)}.` : "";
    return top.error(`the file has no ai tree. Put tools, gateways and agents under a top-level key "ai".${hint}`);
  }
  for (const key of ["functions", "file"].filter((key) => Object.hasOwn(content.ai as object, key))) {
    top
      .at("ai", key)
      .error(
        key === "file"
          ? "a file cannot name another. Remove it."
          : "belongs at the top of the file, beside ai. Move it.",
      );
  }
  const textOf = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);
  return {
    service: {
      name: textOf(content.service),
      region: isRecord(content.provider) ? textOf(content.provider.region) : undefined,
    },
    tree: { ...content.ai, functions: content.functions },
    site: new Site(report, { folder, locate: (treePath) => top.origin.locate(pathInFile(treePath)) }),
  };
}
