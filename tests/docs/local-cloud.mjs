import fs from "node:fs";
import path from "node:path";
import { isolatedEnvironment } from "../../dist/cli/local/environment.js";
import { localCloudFile, localPaths } from "../../dist/cli/local/paths.js";
import { LocalCloud } from "../../dist/local/cloud.js";
import { serve } from "../../dist/local/serve/index.js";
import { LOCAL_ORIGIN } from "../../dist/local/store.js";
import { engineFolder } from "../support/engine.mjs";
import { folderWith } from "../support/folders.mjs";
import { runShell } from "./shell.mjs";

/**
 * A function, so that `local` itself still finds the real CLI. `local` makes no stack but its own, so `stack init` goes
 * to the real CLI and a throwaway backend. Outputs name a fixed port, and are pointed at the one that is served.
 */
const PULUMI = `pulumi() {
  case "$1 $2" in
    "stack init") command pulumi "$@" ;;
    "stack output") npx pulumi-agentcore local "$@" | sed "s|${LOCAL_ORIGIN}|$AWS_ENDPOINT_URL|g" ;;
    *) npx pulumi-agentcore local "$@" ;;
  esac
}`;

/** Runs a script in a Pulumi project, with the local cloud in place of AWS, and gives what it printed. */
export async function runOnLocalCloud(folder, script, env = {}) {
  const throwaway = localPaths(folderWith());
  fs.mkdirSync(throwaway.backend, { recursive: true });
  // The script may deploy first, so the cloud is opened by the first request.
  let cloud;
  const plane = await serve(() => (cloud ??= LocalCloud.open({ file: localCloudFile(folder) })).store);
  try {
    return await runShell(folder, `${PULUMI}\n${script}`, {
      ...isolatedEnvironment({}, throwaway),
      PATH: engineFolder + path.delimiter + process.env.PATH,
      // Nobody is there to answer "yes".
      PULUMI_SKIP_CONFIRMATIONS: "true",
      AWS_ENDPOINT_URL: plane.origin,
      ...env,
    });
  } finally {
    await plane.close();
  }
}
