import type { AgentSettings } from "../generated/types";
import type { Later } from "../later";
import type { Site } from "../site";
import { readSourceFolder, sourceCode } from "../source";
import type { SourceCode } from "../source-code";
import { findEntry, readEntry } from "./entry";

export type ArtifactSpec = { kind: "image"; uri: Later<string> } | { kind: "source"; code: SourceCode };

export function readArtifact(written: AgentSettings, site: Site): ArtifactSpec | undefined {
  const uri = written.artifact?.image;
  if (uri !== undefined) {
    for (const key of (["handler", "runtime", "path", "package"] as const).filter((key) => written[key])) {
      site.at(key).error("applies to source code, and this agent has an image. Remove one of the two.");
    }
    return { kind: "image", uri };
  }
  const root = readSourceFolder(written.path, site);
  if (!root) return undefined;
  const { handler, runtime } = written;
  const entry = handler ? readEntry(root, handler, runtime, site.at("handler")) : findEntry(root, runtime, site);
  if (!entry) return undefined;
  return { kind: "source", code: sourceCode({ host: "agent", root, entry, architecture: "arm64" }, written, site) };
}
