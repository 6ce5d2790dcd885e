import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { cached } from "./cache";

interface GoTool {
  command: string;
  version: string;
  /** The variable that the tool reports as its version. */
  stamp: string;
}

/** Tools that are built in one module. The name is the cache's key: change it whenever the tools change. */
export interface Recipe {
  name: string;
  tools: GoTool[];
}

const cli = (version: string): GoTool => ({
  command: "github.com/pulumi/pulumi/pkg/v3/cmd/pulumi",
  version,
  stamp: "github.com/pulumi/pulumi/sdk/v3/go/common/version.Version",
});

/** These versions move together: the two hosts do not compile against a later CLI. */
export const PINNED_ENGINE: Recipe = {
  name: "pulumi-3.246.0-yaml-1.36.0-java-1.30.0",
  tools: [
    cli("v3.246.0"),
    {
      command: "github.com/pulumi/pulumi-yaml/cmd/pulumi-language-yaml",
      version: "v1.36.0",
      stamp: "github.com/pulumi/pulumi-yaml/pkg/version.Version",
    },
    {
      command: "github.com/pulumi/pulumi-java/pkg/cmd/pulumi-language-java",
      version: "v1.30.0",
      stamp: "github.com/pulumi/pulumi-java/pkg/version.Version",
    },
  ],
};

export const NEWEST_CLI: Recipe = { name: "pulumi-3.277.0", tools: [cli("v3.277.0")] };

/** Builds the tools once and gives their folder. `go install` refuses them, as their modules have `replace` lines. */
export function buildWithGo({ name, tools }: Recipe): Promise<string> {
  return cached(name, async (folder, scratch) => {
    console.error("Building the Pulumi CLI with Go. This happens once and takes about three minutes.");
    const go = (...args: string[]): Promise<unknown> =>
      promisify(execFile)("go", args, { cwd: scratch, env: { ...process.env, GOWORK: "off" } });
    const stamps = tools.map((tool) => `-X ${tool.stamp}=${tool.version}`).join(" ");
    await go("mod", "init", "engine");
    await go("get", "-tool", ...tools.map((tool) => `${tool.command}@${tool.version}`));
    await go("build", "-buildvcs=false", `-ldflags=-s -w ${stamps}`, "-o", `${folder}/`, "tool");
  });
}
