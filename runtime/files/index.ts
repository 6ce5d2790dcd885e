import { randomUUID } from "node:crypto";
import { mkdir, rm, writeFile } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { DEPLOYMENT_VARIABLES, type Settings } from "../catalogue";

export interface GeneratedFile {
  /** Without the dot. */
  extension: string;
  mediaType: string;
  bytes: Uint8Array;
}

/** Keeps a file for an hour at least, and resolves to its link or its path. */
export type SaveFile = (file: GeneratedFile, signal: AbortSignal) => Promise<string>;

const KEPT_SECONDS = 3600;

/** Files go to the deployment's bucket if it has one, and otherwise to a folder. */
export function fileSaver(settings: Settings): SaveFile {
  const bucket = settings[DEPLOYMENT_VARIABLES.filesBucket];
  return async (file, signal) => {
    const name = `${randomUUID()}.${file.extension}`;
    if (bucket) return (await import("./bucket.js")).saveToBucket(bucket, name, file, KEPT_SECONDS, signal);
    const chosen = file.mediaType.startsWith("audio/") && settings.TOOL_VESPEECH_AUDIO_OUTPUT_PATH;
    return saveToFolder(path.resolve(chosen || os.tmpdir(), name), file.bytes);
  };
}

async function saveToFolder(file: string, bytes: Uint8Array): Promise<string> {
  await mkdir(path.dirname(file), { recursive: true });
  await writeFile(file, bytes, { mode: 0o600 });
  setTimeout(() => rm(file, { force: true }).catch(console.warn), KEPT_SECONDS * 1000).unref();
  return file;
}
