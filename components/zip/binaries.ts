import type { SourceCode } from "../../tree/source-code";

/** What a file of machine code was built for. */
export type Binary = "Linux arm64" | "Linux x86_64" | "another Linux" | "macOS" | "Windows";

const ELF = 0x7f454c46;
const ELF_MACHINES: Record<number, Binary> = { 62: "Linux x86_64", 183: "Linux arm64" };
const MACH_O = [0xcffaedfe, 0xcafebabe];

export function identifyBinary(bytes: Buffer): Binary | undefined {
  if (bytes.length < 20) return undefined;
  const magic = bytes.readUInt32BE(0);
  if (magic === ELF) return ELF_MACHINES[bytes.readUInt16LE(18)] ?? "another Linux";
  if (MACH_O.includes(magic)) return "macOS";
  return bytes.toString("latin1", 0, 2) === "MZ" ? "Windows" : undefined;
}

export function targetOf(source: SourceCode): Binary {
  return `Linux ${source.architecture}`;
}
