// Plain JavaScript, because it runs before anything is installed.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";

const command = existsSync("node_modules") ? "npm run -s build" : "npm ci --loglevel=error";
process.exitCode = spawnSync(command, { shell: true, stdio: ["ignore", 2, 2] }).status ?? 1;
