import fs from "node:fs";
import path from "node:path";
import spawn from "cross-spawn";
import { cachePath } from "../engine/cache";
import { findEngine } from "../engine/find";
import type { Command } from "./measure";
import type { Workload } from "./workloads";

const REPOSITORY = path.join(__dirname, "../..");
const COMMAND = path.join(REPOSITORY, "dist/cli/main.js");
const CDK = "aws-cdk-lib@2.278.0";

export const GROUPS = {
  commands: ["check", "plan", "CDK", "CDK, no validation"],
  previews: ["TypeScript", "by hand", "YAML", "policy pack"],
} as const;

export type Contender = (typeof GROUPS)[keyof typeof GROUPS][number];

const program = (name: string): string => fs.readFileSync(path.join(__dirname, "programs", name), "utf8");

/** The peer lives in the user's cache, so that no install of this package carries it. */
function installCdk(): string {
  const folder = cachePath(CDK);
  fs.mkdirSync(folder, { recursive: true });
  if (!fs.existsSync(path.join(folder, "package-lock.json"))) {
    spawn.sync("npm", ["install", "--prefix", folder, "--loglevel=error", CDK, "constructs@10"], {
      stdio: ["ignore", 2, 2],
    });
  }
  return path.join(folder, "node_modules");
}

function createProject(folder: string, files: Record<string, unknown>): string {
  fs.mkdirSync(path.join(folder, "node_modules"), { recursive: true });
  fs.symlinkSync(REPOSITORY, path.join(folder, "node_modules/pulumi-agentcore"));
  for (const name of ["@pulumi", "@types", "typescript", "ts-node"]) {
    fs.symlinkSync(path.join(REPOSITORY, "node_modules", name), path.join(folder, "node_modules", name));
  }
  for (const [name, content] of Object.entries(files)) {
    fs.writeFileSync(path.join(folder, name), typeof content === "string" ? content : JSON.stringify(content, null, 1));
  }
  return folder;
}

/** Lays out a workload under `root` for every contender, and gives the command that runs each. */
export async function contendersFor({ files }: Workload, root: string): Promise<Record<Contender, Command>> {
  const typescript = (source: string): Record<string, unknown> => ({
    ...files,
    "index.ts": program(source),
    "Pulumi.yaml": { name: "bench", runtime: "nodejs" },
    "package.json": { name: "bench", main: "index.ts" },
    "tsconfig.json": fs.readFileSync(path.join(REPOSITORY, "examples/quick-start/tsconfig.json"), "utf8"),
  });
  const yamlProject = {
    name: "bench",
    runtime: "yaml",
    packages: { agentcore: path.join(REPOSITORY, "provider") },
    resources: { ai: { type: "agentcore:Ai", properties: { file: "ai.json" } } },
  };
  const ours = createProject(path.join(root, "ours"), typescript("ours.ts"));
  const peer = createProject(path.join(root, "cdk"), { ...files, "cdk.js": program("cdk.js") });
  const cdk = { NODE_PATH: installCdk() };
  const env = { PATH: (await findEngine()) + path.delimiter + process.env.PATH };
  const preview = (folder: string, ...more: string[]): Command => ({
    folder,
    args: [COMMAND, "local", "preview", ...more],
    env,
  });
  return {
    check: { folder: ours, args: [COMMAND, "check", "ai.json"] },
    plan: { folder: ours, args: [COMMAND, "plan", "ai.json", "--format", "json"] },
    CDK: { folder: peer, args: ["cdk.js"], env: cdk },
    "CDK, no validation": { folder: peer, args: ["cdk.js"], env: { ...cdk, CDK_VALIDATION: "false" } },
    TypeScript: preview(ours),
    "by hand": preview(createProject(path.join(root, "by-hand"), typescript("by-hand.ts"))),
    YAML: preview(createProject(path.join(root, "yaml"), { ...files, "Pulumi.yaml": yamlProject })),
    "policy pack": preview(ours, "--policy-pack", path.join(REPOSITORY, "policy")),
  };
}
