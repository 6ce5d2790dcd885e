import fs from "node:fs";
import { compile } from "./compile";

compile(["cli", "components", "local", "policy", "provider", "runtime", "tree"]);
fs.chmodSync("dist/cli/main.js", 0o755);
