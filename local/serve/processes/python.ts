import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { NotSimulated } from "../errors";

const interpreters = new Map<string, Promise<string>>();

/** The path of `python<version>` if that runs, or else of `python3`. */
export function findPython(version: string): Promise<string> {
  const found =
    interpreters.get(version) ??
    locate(`python${version}`)
      .catch(() => locate("python3"))
      .catch(() => {
        interpreters.delete(version);
        throw new NotSimulated(`Neither python${version} nor python3 runs on this machine. Install Python ${version}.`);
      });
  interpreters.set(version, found);
  return found;
}

/** A version manager's shim may be on the PATH and not run, and it needs the host's environment. Look behind it. */
async function locate(command: string): Promise<string> {
  const { stdout } = await promisify(execFile)(command, ["-I", "-c", "import sys; print(sys.executable)"]);
  return stdout.trim();
}
