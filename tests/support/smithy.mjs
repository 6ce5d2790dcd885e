import fs from "node:fs";
import path from "node:path";
import { repository } from "./folders.mjs";

/** Each has a `.smithy` file and, as `.json`, its own shapes as `smithy ast --flatten` gives them. */
export const MODELS = ["library", "syntax"];

export const modelPath = (file) => path.join(repository, "tests/fixtures/smithy", file);
export const modelText = (file) => fs.readFileSync(modelPath(file), "utf8");
