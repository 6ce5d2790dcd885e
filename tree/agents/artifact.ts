import path from "node:path";
import type { AgentSettings, ImageBuild, S3Artifact } from "../generated/types";
import { Deferred, type Later } from "../later";
import type { Site } from "../site";
import { isFile, readSourceFolder, sourceCode } from "../source";
import type { SourceCode } from "../source-code";
import { findEntry, readEntry } from "./entry";
import type { HarnessSpec } from "./harness";
import { type BuildSpec, readBuild } from "./image";
import { type Start, readReadyZip, readStart } from "./ready-zip";

export type ArtifactSpec =
  | HarnessSpec
  | { kind: "image"; uri: Later<string> }
  | { kind: "build"; build: BuildSpec }
  | { kind: "source"; code: SourceCode }
  | { kind: "zip"; file: string; start: Start }
  | { kind: "s3"; object: S3Artifact; start: Start };

export function readArtifact(written: AgentSettings, site: Site): ArtifactSpec | undefined {
  const { image, s3 } = written.artifact ?? {};
  if (image !== undefined) {
    if (written.handler)
      site.at("handler").error("applies to source code, and this agent has an image. Remove one of the two.");
    if (s3) site.at("artifact", "s3").warn("is not used, because the agent has an image. Remove one of the two.");
    if (typeof image !== "string" && !(image instanceof Deferred)) return readProject(written, image, site);
    warnOfUnused(written, ["runtime", "path", "package"], "has an image", site);
    return { kind: "image", uri: image };
  }
  if (s3) {
    warnOfUnused(written, ["path", "package"], "has a zip in S3", site);
    const start = readStart(written, site);
    return start && { kind: "s3", object: s3, start };
  }
  const { artifact: zip, ...patterns } = written.package ?? {};
  if (zip === undefined) return readProject(written, {}, site);
  warnOfUnused({ path: written.path }, ["path"], "has a ready zip", site);
  warnOfUnused(patterns, ["patterns", "include", "exclude"], "has a ready zip", site.at("package"));
  const start = readStart(written, site);
  const file = start && readReadyZip(zip, start, site.at("package", "artifact"));
  return start && file !== undefined ? { kind: "zip", file, start } : undefined;
}

/** A folder of code: built if it has a Dockerfile and no handler is named, and otherwise zipped. */
function readProject(written: AgentSettings, image: ImageBuild, site: Site): ArtifactSpec | undefined {
  const imageSite = site.at("artifact", "image");
  if (image.path !== undefined) warnOfUnused(written, ["path"], "has artifact.image.path", site);
  const root =
    image.path === undefined ? readSourceFolder(written.path, site) : readSourceFolder(image.path, imageSite);
  if (!root) return undefined;
  const { handler, runtime } = written;
  if (image.builder) imageSite.at("builder").warn("has no effect, because no buildpack is run. Remove it.");
  if (!handler && (image.file !== undefined || isFile(path.join(root, "Dockerfile")))) {
    warnOfUnused(written, ["runtime", "package"], "is built from a Dockerfile (set handler to zip it instead)", site);
    const build = readBuild(image, root, imageSite);
    return build && { kind: "build", build };
  }
  const dockerKeys = ["repository", "buildArgs", "buildOptions", "cacheFrom"] as const;
  warnOfUnused(image, dockerKeys, "has no Dockerfile and is zipped", imageSite);
  const entry = handler ? readEntry(root, handler, runtime, site.at("handler")) : findEntry(root, runtime, site);
  if (!entry) return undefined;
  return { kind: "source", code: sourceCode({ host: "agent", root, entry, architecture: "arm64" }, written, site) };
}

function warnOfUnused<Settings>(
  settings: Settings,
  keys: readonly (keyof Settings & string)[],
  reason: string,
  site: Site,
): void {
  for (const key of keys) {
    if (settings[key] !== undefined) site.at(key).warn(`is not used, because the agent ${reason}. Remove it.`);
  }
}
