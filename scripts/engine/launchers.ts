import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { globSync } from "tinyglobby";
import { cached } from "./cache";

/** Language hosts that cannot be built with Go, and the entry point of the launcher that stands in for each. */
const LAUNCHERS = { "pulumi-language-nodejs": "hosts/nodejs.ts", "pulumi-language-go": "hosts/go.ts" };

/**
 * A folder with the built tools and the launchers side by side, which is where the CLI looks for language hosts.
 * It is named after the launchers' source, so checkouts at different commits do not disturb each other.
 */
export function withLaunchers(tools: string): Promise<string> {
  return cached(`${path.basename(tools)}-${sourceHash()}`, async (folder) => {
    // Hard links, because the CLI follows a symbolic link before it looks beside itself.
    for (const tool of fs.readdirSync(tools)) fs.linkSync(path.join(tools, tool), path.join(folder, tool));
    const { build } = await import("esbuild");
    for (const [name, entry] of Object.entries(LAUNCHERS)) {
      const outfile = path.join(folder, name);
      const banner = { js: "#!/usr/bin/env node" };
      await build({ entryPoints: [path.join(__dirname, entry)], outfile, banner, bundle: true, platform: "node" });
      fs.chmodSync(outfile, 0o755);
    }
  });
}

function sourceHash(): string {
  const hash = createHash("sha256");
  const sources = globSync(["launchers.ts", "hosts/**"], { cwd: __dirname, absolute: true }).sort();
  for (const source of sources) hash.update(fs.readFileSync(source));
  return hash.digest("hex").slice(0, 12);
}
