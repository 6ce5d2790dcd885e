import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const repository = fileURLToPath(new URL("../..", import.meta.url));

const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "agentcore-test-")));
process.on("exit", () => fs.rmSync(scratch, { recursive: true, force: true }));

/** Writes `{relative path: text, bytes or a value to store as JSON}` below a folder. */
export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content));
  }
  return folder;
}

/** A new folder holding these files, removed when the tests end. */
export function folderWith(files = {}) {
  return writeFiles(fs.mkdtempSync(path.join(scratch, "project-")), files);
}
