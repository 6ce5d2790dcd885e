import fs from "node:fs";
import { bundle } from "./bundles";
import { compile, writeIfChanged } from "./compile";
import { editorSchema } from "./editor-schema";
import { jsonSchema } from "./json-schema";
import { argumentTypes, checkedTypes } from "./typescript-types";
import { VALIDATOR_TYPES, validatorModule } from "./validators";

writeIfChanged("dist/ai.schema.json", editorSchema());
writeIfChanged("tree/generated/validators.js", validatorModule(jsonSchema()));
writeIfChanged("tree/generated/validators.d.ts", VALIDATOR_TYPES);
writeIfChanged("tree/generated/types.ts", checkedTypes());
writeIfChanged("components/generated/args.ts", argumentTypes());

compile(["cli", "components", "local", "policy", "provider", "runtime", "tree"]);
fs.chmodSync("dist/cli/main.js", 0o755);
bundle();
