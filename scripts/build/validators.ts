import Ajv from "ajv";
import standaloneCode from "ajv/dist/standalone";
import { ROOTS } from "../../tree/definition";

/** ajv's validators as a module, so that reading a tree neither loads ajv nor compiles the schema. */
export function validatorModule(schema: string): string {
  const ajv = new Ajv({
    allErrors: true,
    allowUnionTypes: true,
    messages: false,
    inlineRefs: false,
    code: { source: true },
  });
  ajv.addSchema(JSON.parse(schema), "tree");
  const exported = Object.fromEntries(Object.keys(ROOTS).map((root) => [root, `tree#/definitions/${root}`]));
  return `${standaloneCode(ajv, exported)}\nexports.validators = { ...exports };\n`;
}

export const VALIDATOR_TYPES = `import type { ValidateFunction } from "ajv";
import type { Roots } from "./types";
export declare const validators: Record<keyof Roots, ValidateFunction>;
`;
