// Writes the SDK that `pulumi package add` would, for a machine without Pulumi's Python and Go hosts.
// Usage: tsx scripts/sdks/main.ts go|python FOLDER
import { execFileSync } from "node:child_process";
import path from "node:path";
import { sdkGenerator } from "./generator";

const [language = "", folder = ""] = process.argv.slice(2);
const schema = path.join(__dirname, "../../schema.json");

void sdkGenerator().then((generator) => execFileSync(generator, [language, schema, folder], { stdio: "inherit" }));
