import path from "node:path";
import { NotSimulated } from "../errors";
import { findPython } from "../processes/python";

/** The command that runs handlers of a Lambda runtime. It speaks the protocol that `Worker` describes. */
export async function commandFor(runtime: string): Promise<{ command: string; args: string[] }> {
  if (runtime.startsWith("nodejs")) return { command: process.execPath, args: [path.join(__dirname, "bootstrap.js")] };
  if (runtime.startsWith("python")) {
    const command = await findPython(runtime.slice("python".length));
    return { command, args: ["-u", "-s", "-X", "utf8", path.join(__dirname, "bootstrap.py")] };
  }
  throw new NotSimulated(`The local cloud runs Node.js and Python functions, not ${runtime}.`);
}
