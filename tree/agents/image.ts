import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { readText } from "../document";
import type { ImageBuild } from "../generated/types";
import type { Later } from "../later";
import type { Site } from "../site";
import { isFile } from "../source";

export interface BuildOptions {
  buildArgs: Record<string, Later<string>>;
  labels: Record<string, string>;
  ssh: string[];
  target?: string;
  network?: string;
  noCache?: boolean;
  pull?: boolean;
}

export interface BuildSpec extends BuildOptions {
  /** Absolute path of the build's context. */
  root: string;
  /** The texts of the Dockerfile and of the ignore file that Docker would use with it. */
  dockerfile: string;
  ignored: string;
  /** Absolute paths of the tree's files that may hold secrets. */
  privateFiles: ReadonlySet<string>;
  repository?: string;
  cacheFrom: string[];
}

const FLAGS = {
  target: { type: "string" },
  network: { type: "string" },
  "no-cache": { type: "boolean" },
  pull: { type: "boolean" },
  "build-arg": { type: "string", multiple: true },
  label: { type: "string", multiple: true },
  ssh: { type: "string", multiple: true },
} as const;

export function readBuild(written: ImageBuild, root: string, site: Site): BuildSpec | undefined {
  const name = written.file ?? "Dockerfile";
  const file = path.resolve(root, name);
  if (!isFile(file)) {
    const folder = path.relative(site.resolve("."), root) || ".";
    return site.at("file").error(`there is no file ${name} in ${folder}. It is relative to the image's path.`);
  }
  const textOf = (source: string): string | undefined => site.attempt(path.basename(source), () => readText(source));
  const ignoreFile = [`${file}.dockerignore`, path.join(root, ".dockerignore")].find(isFile);
  if (!ignoreFile && fs.existsSync(path.join(root, "node_modules"))) {
    site.warn("would send all of node_modules to Docker, which is slow. List it in a .dockerignore.");
  }
  const dockerfile = textOf(file);
  const options = readOptions(written.buildOptions ?? [], site.at("buildOptions"));
  if (dockerfile === undefined || !options) return undefined;
  return {
    ...options,
    buildArgs: { ...written.buildArgs, ...options.buildArgs },
    root,
    dockerfile,
    ignored: (ignoreFile && textOf(ignoreFile)) ?? "",
    privateFiles: site.report.privateFiles,
    repository: written.repository?.toLowerCase(),
    cacheFrom: written.cacheFrom ?? [],
  };
}

function readOptions(flags: string[], site: Site): BuildOptions | undefined {
  // A flag and its value may be one item.
  const args = flags.map((flag) => flag.replace(/^(--[\w-]+) +/, "$1="));
  let values;
  try {
    ({ values } = parseArgs({ args, options: FLAGS }));
  } catch {
    const known = Object.keys(FLAGS).map((flag) => `--${flag}`);
    return site.error(`takes only ${known.join(", ")}. For other flags, build the image yourself and give its URI.`);
  }
  const { target, network, pull, ssh = [], label = [], "no-cache": noCache, "build-arg": buildArgs = [] } = values;
  if (network !== undefined && !["default", "host", "none"].includes(network)) {
    return site.error("--network must be default, host or none.");
  }
  if (buildArgs.some((pair) => !pair.includes("="))) return site.error("--build-arg needs a value: NAME=value.");
  return { target, network, pull, noCache, ssh, labels: pairsOf(label), buildArgs: pairsOf(buildArgs) };
}

function pairsOf(pairs: string[]): Record<string, string> {
  return Object.fromEntries(pairs.map((pair) => pair.split("=")).map(([name, ...value]) => [name, value.join("=")]));
}
