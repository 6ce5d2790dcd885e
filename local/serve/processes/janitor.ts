// A process of its own. Its input ends when the server does, however that happens, and then it clears up.
import fs from "node:fs";
import readline from "node:readline";
import { killGroup } from "./kill";

const running = new Set<number>();

readline
  .createInterface({ input: process.stdin })
  .on("line", (line) => {
    const [change, pid] = line.split(" ");
    if (change === "started") running.add(Number(pid));
    else running.delete(Number(pid));
  })
  .on("close", () => {
    running.forEach(killGroup);
    fs.rmSync(process.argv[2] as string, { recursive: true, force: true, maxRetries: 5 });
  });
