import { BUILTINS, type Builtin, missingSettings } from "../runtime/catalogue";

export interface BuiltinsOptions {
  json?: boolean;
}

function describe(tool: Builtin): string {
  const needs = missingSettings(tool, {});
  const lines = [tool.description, ...(needs.length > 0 ? needs : ["nothing"]).map((need) => `Needs ${need}`)];
  return [tool.name, ...lines].join("\n  ");
}

const BYTEPLUS_NOTE =
  "With CLOUD_PROVIDER=byteplus, web_search needs BYTEPLUS_WEB_SEARCH_API_KEY instead, and\n" +
  "BYTEPLUS_ACCESS_KEY + BYTEPLUS_SECRET_KEY come before the VOLCENGINE_ pair.";

export function builtins({ json }: BuiltinsOptions): void {
  const tools = BUILTINS.map((tool) => {
    const { name, description, inputSchema } = tool;
    return { name, description, needs: tool.needs({}), inputSchema };
  });
  console.log(json ? JSON.stringify(tools, null, 2) : [...BUILTINS.map(describe), BYTEPLUS_NOTE].join("\n\n"));
}
