import { type ToolSet, dynamicTool, jsonSchema } from "ai";
import { findBuiltin, missingSettings, splitNames } from "../../catalogue";
import { type ToolContext, callBuiltin } from "../../tools";

/** The tools in a comma-separated list. A name that is unknown or lacks its settings is skipped with a warning. */
export function builtinTools(names: string, context: ToolContext): ToolSet {
  const tools: ToolSet = {};
  for (const name of splitNames(names)) {
    const builtin = findBuiltin(name);
    const missing = builtin && missingSettings(builtin, context.settings).join(", and ");
    if (!builtin || missing) {
      console.warn(`Skipped the tool ${JSON.stringify(name)}: ${missing ? `it needs ${missing}` : "it is unknown"}.`);
      continue;
    }
    tools[name] = dynamicTool({
      description: builtin.description,
      inputSchema: jsonSchema(builtin.inputSchema),
      execute: (input) => callBuiltin(builtin, input, context),
    });
  }
  return tools;
}
