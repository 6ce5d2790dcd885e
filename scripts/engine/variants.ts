import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { cached } from "./cache";
import { findEngine } from "./find";
import { buildWithGo, NEWEST_CLI, PINNED_ENGINE } from "./go-build";
import { withLaunchers } from "./launchers";

const PYTHON_HOST = "pulumi-sdk-python=3.125.0";
const ACTIONLINT = "actionlint=1.7.12";

/** The usual engine, with Pulumi's Python host from conda-forge unless it has one. */
export async function engineWithPython(): Promise<string> {
  const engine = await findEngine();
  if (fs.existsSync(path.join(engine, "pulumi-language-python"))) return engine;
  const host = await fromCondaForge(PYTHON_HOST, "--no-deps");
  return combined(`${path.basename(engine)}-${path.basename(host)}`, engine, path.join(host, "bin"));
}

/** The newest CLI beside the pinned hosts, and Node 24, as entries for PATH. */
export async function newestEngine(): Promise<string> {
  const [pinned, cli] = [await buildWithGo(PINNED_ENGINE), await buildWithGo(NEWEST_CLI)];
  const engine = await withLaunchers(await combined(`${NEWEST_CLI.name}-over-${PINNED_ENGINE.name}`, cli, pinned));
  if (process.versions.node.startsWith("24.")) return engine;
  return [engine, path.join(await fromCondaForge("nodejs=24"), "bin")].join(path.delimiter);
}

/** The folder of actionlint, which the tests run on GitHub workflows. */
export async function actionlint(): Promise<string> {
  return path.join(await fromCondaForge(ACTIONLINT, "--no-deps"), "bin");
}

/** One folder with the files of several, where the first of a name wins. */
function combined(name: string, ...sources: string[]): Promise<string> {
  return cached(name, async (folder) => {
    for (const source of sources) fs.cpSync(source, folder, { recursive: true, force: false });
  });
}

function fromCondaForge(spec: string, ...flags: string[]): Promise<string> {
  return cached(spec.replace("=", "-"), async (folder) => {
    // micromamba refuses a folder that exists.
    fs.rmdirSync(folder);
    const args = ["create", "--yes", "--quiet", "--prefix", folder, "--override-channels", "-c", "conda-forge"];
    try {
      execFileSync("micromamba", [...args, ...flags, spec], { stdio: ["ignore", 2, 2] });
    } catch (cause) {
      throw new Error(`installing ${spec} from conda-forge failed. It needs micromamba on PATH.`, { cause });
    }
  });
}
