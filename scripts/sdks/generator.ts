import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { cached } from "../engine/cache";

/** The version of the pinned CLI, so that Go reuses what it compiled for that. */
const GENERATORS = "github.com/pulumi/pulumi/pkg/v3@v3.246.0";
const SOURCE = path.join(__dirname, "generator/main.go");

/** The path of the program that writes Python and Go SDKs. It is built once. */
export async function sdkGenerator(): Promise<string> {
  const hash = createHash("sha256").update(GENERATORS).update(fs.readFileSync(SOURCE)).digest("hex").slice(0, 12);
  const folder = await cached(`sdk-generator-${hash}`, async (result, scratch) => {
    const go = (...args: string[]): unknown =>
      execFileSync("go", args, { cwd: scratch, env: { ...process.env, GOWORK: "off" }, stdio: "pipe" });
    fs.copyFileSync(SOURCE, path.join(scratch, "main.go"));
    go("mod", "init", "generator");
    go("get", GENERATORS);
    go("build", "-mod=mod", "-buildvcs=false", "-o", `${result}/`);
  });
  return path.join(folder, "generator");
}
