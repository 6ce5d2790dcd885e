import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

const FOLDERS = ["tree", "components", "provider", "policy", "runtime", "local", "cli", "scripts"];

/** Data flows one way, so each folder may import only the listed parts of the others. */
function layer(folder, allowed, forbiddenPackages = []) {
  const others = FOLDERS.filter((other) => other !== folder).join("|");
  const exceptions = allowed.map((part) => `(?!${part}(/|$))`).join("");
  const message = `${folder}/ may import ${allowed.join(" and ") || "nothing"} from this project.`;
  const patterns = [
    { regex: `^(\\.\\./)+${exceptions}(${others})(/|$)`, message },
    {
      regex: "^@pulumi/aws(-native)?(/(?!get)[a-z0-9]+)?$",
      message: "Import the resource's own file: an index is slow to load.",
    },
    ...forbiddenPackages.map((scope) => ({ regex: `^${scope}/`, message: `${folder}/ knows nothing of ${scope}.` })),
  ];
  return { files: [`${folder}/**`], rules: { "no-restricted-imports": ["error", { patterns }] } };
}

export default defineConfig(
  { ignores: ["dist", "*/generated", "**/.agentcore", "examples/*/sdks", "**/.venv"] },
  js.configs.recommended,
  typescript.configs.strict,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: "error" } },
  {
    files: FOLDERS.map((folder) => `${folder}/**/*.ts`),
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "max-lines": ["error", 400],
    },
  },
  { files: ["**/*.js", "**/*.cjs"], rules: { "@typescript-eslint/no-require-imports": "off" } },
  layer("tree", ["runtime/catalogue"], ["@pulumi", "@aws-sdk"]),
  layer("components", ["tree"]),
  layer("provider", ["components", "tree"]),
  layer("policy", []),
  layer("runtime", []),
  layer("local", []),
);
