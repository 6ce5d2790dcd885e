import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type * as ajv from "ajv";
import { parse } from "smol-toml";
import { parseFile } from "../contents";
import { PackagingError } from "../packaging-error";

/** A project's production dependencies, in the terms of a requirements file. */
export interface Requirements {
  /** Where they are declared. */
  file: string;
  packages: string[];
  constraints: string[];
  options: string[];
  /** Folders and archives on this machine; `suffix` has their extras and marker. */
  locals: { path: string; suffix: string }[];
  wheelFolders: string[];
}

/** An entry of `tool.poetry.dependencies` or `tool.uv.sources`. */
interface Source {
  version?: string;
  extras?: string[];
  markers?: string;
  optional?: boolean;
  path?: string;
  url?: string;
}

interface Pyproject {
  project?: { dependencies?: string[] };
  tool?: {
    poetry?: { dependencies?: Record<string, string | Source | Source[]>; source?: unknown[] };
    uv?: {
      sources?: Record<string, Source | Source[]>;
      index?: { url: string; default?: boolean; explicit?: boolean }[];
    };
  };
}

interface LockedPackage {
  name: string;
  version?: string;
  source?: { registry?: string; type?: string };
  "resolution-markers"?: string[];
  markers?: string | { main?: string };
}

const PLAIN_KEYS = ["version", "extras", "markers", "optional", "path", "url", "develop", "editable"];

const TEXT = { type: "string" };
const TEXTS = { type: "array", items: TEXT };
const table = (properties: object): object => ({ type: "object", properties });
const SOURCE = table({ version: TEXT, extras: TEXTS, markers: TEXT, path: TEXT, url: TEXT });
const SOURCES = {
  type: "object",
  additionalProperties: { ...SOURCE, type: ["string", "object", "array"], items: SOURCE },
};
const INDEXES = { type: "array", items: { ...table({ url: TEXT }), required: ["url"] } };

/** The types of the keys that are read. */
const PYPROJECT = table({
  project: table({ dependencies: TEXTS }),
  tool: table({ poetry: table({ dependencies: SOURCES }), uv: table({ sources: SOURCES, index: INDEXES }) }),
});

let validate: ajv.ValidateFunction | undefined;

function parsePyproject(file: string): Pyproject {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- Few projects have this file.
  const { Ajv } = require("ajv") as typeof ajv;
  validate ??= new Ajv({ allowUnionTypes: true }).compile(PYPROJECT);
  const content = parseFile<Pyproject>(file, parse);
  const [fault] = validate(content) ? [] : (validate.errors ?? []);
  if (!fault) return content;
  throw new PackagingError(
    `${file}: ${fault.instancePath.slice(1).replaceAll("/", ".")} ${fault.message}. Correct it.`,
  );
}

export function isPulumi(requirement: string): boolean {
  return /^pulumi/i.test(requirement);
}

/** Reads the standard table or Poetry's. A lockfile becomes constraints, so it needs neither uv nor Poetry. */
export function readPyproject(file: string): Requirements {
  const { project, tool: { poetry, uv } = {} } = parsePyproject(file);
  const sources = new Map(
    Object.entries({ ...poetry?.dependencies, ...uv?.sources }).map(([name, source]) => [canonical(name), source]),
  );
  const declared = project?.dependencies ?? Object.entries(poetry?.dependencies ?? {}).flatMap(fromPoetry);
  const result: Requirements = { file, packages: [], constraints: [], options: [], locals: [], wheelFolders: [] };

  for (const line of declared.filter((requirement) => !isPulumi(requirement))) {
    const [, name = "", extras = "", marker = ""] = /^\s*([\w.-]*)\s*(\[.*?\])?[^;]*(;.*)?/.exec(line) ?? [];
    const entry = sources.get(canonical(name));
    const source = typeof entry === "object" ? entry : {};
    // Guessing at a private index could fetch a stranger's package of the same name.
    if (Array.isArray(source) || poetry?.source || Object.keys(source).some((key) => !PLAIN_KEYS.includes(key))) {
      throw new PackagingError(
        `${file} takes ${name} from a source, or under conditions, that only its own tool can follow. Export the ` +
          `dependencies to requirements.txt ("uv export --no-dev --no-emit-project" or "poetry export") beside it.`,
      );
    }
    if (source.path) {
      const path = resolve(dirname(file), source.path);
      if (!existsSync(path)) throw new PackagingError(`${file} names ${path}, which does not exist. Correct the path.`);
      result.locals.push({ path, suffix: extras + marker });
    } else result.packages.push(source.url ? `${name}${extras} @ ${source.url} ${marker}` : line);
  }
  for (const index of uv?.index?.filter(({ explicit }) => !explicit) ?? []) {
    result.options.push(`${index.default ? "--index-url" : "--extra-index-url"} ${index.url}`);
  }
  const lockfile = ["uv.lock", "poetry.lock"].map((name) => join(dirname(file), name)).find((path) => existsSync(path));
  return { ...result, constraints: lockfile ? lockedVersions(lockfile) : [] };
}

function lockedVersions(lockfile: string): string[] {
  const locked = parseFile<{ package?: LockedPackage[] }>(lockfile, parse).package ?? [];
  return locked.flatMap((item) => {
    const { name, version, source, markers } = item;
    if (isPulumi(name) || (source && !source.registry && source.type !== "legacy")) return [];
    if (locked.every((other) => other === item || other.name !== name)) return [`${name}==${version}`];
    const marker =
      item["resolution-markers"]?.map((one) => `(${one})`).join(" or ") ??
      (typeof markers === "object" ? markers.main : markers);
    return marker ? [`${name}==${version} ; ${marker}`] : [];
  });
}

function fromPoetry([name, entry]: [string, string | Source | Source[]]): string[] {
  const {
    version = "*",
    extras,
    markers,
    optional,
  }: Source = typeof entry === "string" ? { version: entry } : ([entry].flat()[0] ?? {});
  if (name === "python" || optional) return [];
  const range = version.split(",").flatMap((part) => standardRange(part.trim()));
  return [name + (extras ? `[${extras.join()}]` : "") + range.join() + (markers ? ` ; ${markers}` : "")];
}

/** Poetry's `^1.2` and `~1.2` fix the first number that is not zero, and the first two. */
function standardRange(range: string): string[] {
  const [, operator, version = ""] = /^(\^|~(?!=))\s*(.+)/.exec(range) ?? [];
  if (!operator) return range === "*" ? [] : [range.replace(/^(?=\d)/, "==")];
  const numbers = version.split(".").map((part) => parseInt(part));
  const firstNonZero = numbers.findIndex((number) => number > 0);
  const fixed = numbers.slice(0, operator === "~" ? 2 : firstNonZero + 1 || undefined);
  return [`>=${version}`, `==${fixed.join(".")}.*`];
}

function canonical(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, "-");
}
