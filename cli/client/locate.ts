import fs from "node:fs";
import { CloudError } from "../../local/resources/errors";
import type { ServeEvent } from "../../local/serve";
import type { Store } from "../../local/store";
import { isLoopback } from "../../local/serve/http";
import { announcement, record } from "../dev/files";
import { eventLine } from "../dev/screen";
import { Failure } from "../failure";
import { leanPulumi } from "../lean-pulumi";
import { localCloudFile } from "../local/paths";
import { defaultTreeFile, type FileOptions, findTreeFile, requireTree } from "../tree-file";
import { isAddress, urlOf } from "./address";
import type { Directory, Endpoint } from "./endpoint";

export interface AccessOptions extends FileOptions {
  token?: string;
  region?: string;
}

type Kind = keyof Directory;

const PING_TIMEOUT_MS = 120_000;

/**
 * Runs `use` with the gateways or agents that `wanted` names: an address, a key, or nothing for all of this folder's.
 * If they are local and no `dev` runs, they are served for that long.
 */
export async function withEndpoints(
  kind: Kind,
  wanted: string | undefined,
  options: AccessOptions,
  use: (endpoints: Endpoint[]) => Promise<void>,
): Promise<void> {
  const ambientToken = process.env.AGENTCORE_TOKEN || undefined;
  if (wanted !== undefined && isAddress(wanted)) {
    const url = urlOf(wanted);
    const known = isLoopback(new URL(url)) ? announcement()?.[kind].find((it) => it.url === url) : undefined;
    const token = options.token ?? ambientToken ?? known?.token;
    return use([{ key: wanted, url, region: options.region ?? known?.region, token }]);
  }
  const useDirectory = (directory: Directory): Promise<void> =>
    use(choose(kind, directory[kind], wanted).map((it) => ({ ...it, token: options.token ?? it.token })));
  const running = await runningDev();
  if (running) return useDirectory(running);

  const store = await localStore(options);
  const [{ serve }, { directoryOf }] = await Promise.all([
    import("../../local/serve/index.js"),
    import("../dev/directory.js"),
  ]);
  const plane = await serve(store, { onEvent: show });
  try {
    await useDirectory(await directoryOf(store, plane));
  } finally {
    await plane.close();
  }
}

export function only(kind: Kind, [first, ...others]: Endpoint[]): Endpoint {
  if (first && others.length === 0) return first;
  throw new Failure(`there are several ${kind}. Name one first: ${keysOf([first as Endpoint, ...others])}.`);
}

const keysOf = (endpoints: Endpoint[]): string => endpoints.map(({ key }) => key).join(", ");

function choose(kind: Kind, all: Endpoint[], wanted: string | undefined): Endpoint[] {
  if (all.length === 0) throw new Failure(`this project has no ${kind}.`);
  const chosen = all.filter(({ key }) => wanted === undefined || key === wanted);
  if (chosen.length > 0) return chosen;
  throw new Failure(`"${wanted}" is none of this project's ${kind}. Use a URL, an ARN or one of: ${keysOf(all)}.`);
}

async function runningDev(): Promise<Directory | undefined> {
  const origin = announcement()?.origin;
  if (!origin || !isLoopback(new URL(origin))) return undefined;
  // Any answer comes after the reload that a save has caused, and so after the new announcement.
  return fetch(origin, { method: "HEAD", signal: AbortSignal.timeout(PING_TIMEOUT_MS) }).then(
    announcement,
    () => undefined,
  );
}

/** What `local up` left in this folder, or else its tree file, deployed in memory. */
async function localStore(options: FileOptions): Promise<Store> {
  const file = localCloudFile(process.cwd());
  const deployed = fs.existsSync(file) ? await openStore(file) : undefined;
  if (deployed?.all().length) {
    if (defaultTreeFile()) console.error("Using what `local up` deployed. For the files as they are now, run `dev`.");
    return deployed;
  }
  if (!defaultTreeFile()) {
    throw new Failure(
      "nothing is served here: no `dev` runs, `local up` has deployed nothing, and there is no ai.yml or " +
        "serverless.yml. Run this in your project's folder, or name a URL or an ARN first.",
    );
  }
  const args = findTreeFile(undefined, options);
  const read = requireTree(args);
  leanPulumi();
  const { simulate } = await import("../simulate.js");
  return (await simulate(args, read)).store;
}

async function openStore(file: string): Promise<Store> {
  const { LocalCloud } = await import("../../local/cloud.js");
  try {
    return LocalCloud.open({ file }).store;
  } catch (error) {
    throw error instanceof CloudError ? new Failure(error.message) : error;
  }
}

/** The command prints the outcome, so only what a caller would not see is added. */
function show(event: ServeEvent): void {
  record(event);
  const isFine = event.type === "invocation" || (event.type === "call" && event.error === undefined);
  if (!isFine) console.error(eventLine(event));
}
