import type { SourceCode } from "../../tree/source-code";
import { targetOf } from "./binaries";
import type { Layer } from "./contents";
import { PackagingError } from "./packaging-error";
import type { Job } from "./round";

const NATIVE_MODULE = /\.(node|so(\.\d+)*)$/;
const MB = 1024 * 1024;
const UNZIPPED_MB = { function: 250, agent: 750 };
const ZIPPED_MB = 250;
const HOSTS = { function: "Lambda", agent: "AgentCore Runtime" };
/** The most that a zip holds without the Zip64 extension. */
const MAX_FILES = 65_535;

/** Refuses what AWS would, before anything is compressed. */
export function checkLayers({ source, round }: Job, layers: readonly Layer[]): void {
  const sizeOf = (layer: Layer): number =>
    round.once(["size", round.idOf(layer)], () => sum([...layer.values()].map(({ size }) => size)));
  checkSize(source, layers, sum(layers.map(sizeOf)), UNZIPPED_MB[source.host], "unzipped");
  const files = sum(layers.map((layer) => layer.size));
  if (files > MAX_FILES) throw oversized(source, layers, `holds ${files} files, and the limit is ${MAX_FILES}`);
  if (source.host !== "agent") return;
  for (const layer of layers) round.once(["binaries", round.idOf(layer)], () => checkBinaries(source, layer));
}

export function checkZippedSize(source: SourceCode, layers: readonly Layer[], bytes: number): void {
  checkSize(source, layers, bytes, ZIPPED_MB, "zipped");
}

function checkSize(source: SourceCode, layers: readonly Layer[], bytes: number, limit: number, state: string): void {
  if (bytes <= limit * MB) return;
  throw oversized(source, layers, `is ${megabytes(bytes)} ${state}, and ${HOSTS[source.host]} allows ${limit} MB`);
}

function oversized(source: SourceCode, layers: readonly Layer[], fault: string): PackagingError {
  const sizes = new Map<string, number>();
  for (const [name, { size }] of layers.flatMap((layer) => [...layer])) {
    const part = name.replace(/^((?:node_modules\/(?:@[^/]+\/)?)?[^/]+).*/s, "$1");
    sizes.set(part, (sizes.get(part) ?? 0) + size);
  }
  const largest = [...sizes].sort(([, a], [, b]) => b - a).slice(0, 3);
  return new PackagingError(
    `The zip of ${source.root} ${fault}. ` +
      `The largest parts are ${largest.map(([part, size]) => `${part} (${megabytes(size)})`).join(", ")}. ` +
      `Remove dependencies, or leave files out with package patterns such as "!data/**".`,
  );
}

function checkBinaries(source: SourceCode, layer: Layer): void {
  for (const [name, content] of layer) {
    const binary = NATIVE_MODULE.test(name) && content.inspect().binary;
    if (!binary || binary === targetOf(source)) continue;
    throw new PackagingError(
      `${name} in the zip of ${source.root} is built for ${binary}, and agents run on ${targetOf(source)}. ` +
        `Replace it with an arm64 build, or leave it out with the package pattern "!${name}".`,
    );
  }
}

function megabytes(bytes: number): string {
  return `${Math.ceil(bytes / MB)} MB`;
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
