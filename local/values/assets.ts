import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { CloudError } from "../resources/errors";
import { sha256 } from "./hash";
import { ARCHIVE, ASSET, isObject, mapValues, SIGNATURE } from "./wire";

/** An asset or archive as Pulumi serialises it. */
export interface Asset {
  [SIGNATURE]: string;
  hash?: string;
  path?: string;
  text?: string;
  uri?: string;
  assets?: Record<string, Asset>;
}

/** An asset once it is deployed. An archive is always a zip. */
export interface KeptFile {
  file: string;
}

export function isAsset(value: unknown): value is Asset {
  return isObject(value) && (value[SIGNATURE] === ASSET || value[SIGNATURE] === ARCHIVE);
}

export function isKeptFile(value: unknown): value is KeptFile {
  return isObject(value) && typeof value.file === "string" && path.isAbsolute(value.file);
}

/** Loads the zip library only for the programs that need it. */
// eslint-disable-next-line @typescript-eslint/no-require-imports
const fflate = (): typeof import("fflate") => require("fflate");

/** The deployed copies of a program's assets. */
export class Assets {
  private scratch?: string;

  /** Without a folder to keep copies in, files are used where they lie. */
  constructor(
    private readonly programDirectory: string,
    private readonly folder?: string,
  ) {}

  /** The same asset, with its paths relative to the program. */
  portable(asset: Asset): Asset {
    if (asset.assets) return { ...asset, assets: mapValues(asset.assets, (it) => this.portable(it as Asset)) } as Asset;
    if (!asset.path) return asset;
    return { ...asset, path: path.relative(this.programDirectory, path.resolve(this.programDirectory, asset.path)) };
  }

  keep(asset: Asset): KeptFile {
    const source = asset.path && this.locate(asset.path);
    if (!this.folder && source && fs.statSync(source).isFile()) return { file: source };
    const content = this.contentOf(asset);
    const file = path.join(this.folder ?? this.scratchFolder(), sha256(content));
    if (!fs.existsSync(file)) {
      fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
      fs.writeFileSync(`${file}.partial`, content, { mode: 0o600 });
      fs.renameSync(`${file}.partial`, file);
    }
    return { file };
  }

  private locate(given: string): string {
    const file = path.resolve(this.programDirectory, given);
    if (!fs.existsSync(file)) throw new CloudError(`The asset ${given} does not exist.`);
    return file;
  }

  private contentOf(asset: Asset): Uint8Array {
    if (asset.uri) throw new CloudError("The local cloud does not download remote assets. Use a file instead.");
    const source = asset.path && this.locate(asset.path);
    if (source && fs.statSync(source).isFile()) return fs.readFileSync(source);
    if (asset[SIGNATURE] === ASSET) return Buffer.from(asset.text ?? "");
    return fflate().zipSync(Object.fromEntries(this.entriesOf(asset, ".")), { mtime: "2000-01-01", level: 1 });
  }

  private entriesOf(asset: Asset, name: string): [string, Uint8Array][] {
    const within = (entry: string): string => path.posix.join(name, entry);
    if (asset[SIGNATURE] === ASSET) return [[name, this.contentOf(asset)]];
    if (asset.assets) return Object.entries(asset.assets).flatMap(([key, it]) => this.entriesOf(it, within(key)));
    const source = asset.path && this.locate(asset.path);
    if (!source || fs.statSync(source).isFile()) {
      return Object.entries(fflate().unzipSync(this.contentOf(asset))).map(([entry, bytes]) => [within(entry), bytes]);
    }
    return fs
      .readdirSync(source, { recursive: true, encoding: "utf8" })
      .filter((entry) => fs.statSync(path.join(source, entry)).isFile())
      .map((entry) => [within(entry.replaceAll(path.sep, "/")), fs.readFileSync(path.join(source, entry))]);
  }

  private scratchFolder(): string {
    if (this.scratch) return this.scratch;
    const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "agentcore-assets-"));
    process.once("exit", () => fs.rmSync(scratch, { recursive: true, force: true }));
    return (this.scratch = scratch);
  }
}
