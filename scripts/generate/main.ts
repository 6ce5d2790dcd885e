import fs from "node:fs";
import { policyRulesPage } from "./policy-rules";
import { pulumiSchema } from "./pulumi-schema";
import { referencePage } from "./reference";

/** Generated files that are committed. With `--check`, they are compared and not written. */
const FILES = {
  "schema.json": pulumiSchema,
  "docs/reference.md": referencePage,
  "docs/policy-rules.md": policyRulesPage,
};

for (const [file, generate] of Object.entries(FILES)) {
  if (!process.argv.includes("--check")) {
    fs.writeFileSync(file, generate());
  } else if (fs.readFileSync(file, "utf8") !== generate()) {
    console.error(`error: ${file} is out of date. Run \`npm run generate\`.`);
    process.exitCode = 1;
  }
}
