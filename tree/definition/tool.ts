import { description } from "./common";
import { functionReference } from "./function";
import { type RecordShape, free, optional, record } from "./shapes";

export const tool: RecordShape = record("Tool", "A gateway target. Clients see its tools as `<key>___<tool name>`.", {
  function: optional(functionReference, "The Lambda function that answers: a key of `functions`, or an ARN."),
  toolSchema: optional(
    free("string | ToolDefinitionArgs | ToolDefinitionArgs[]"),
    "The tools that `function` answers, each with `name`, `description`, `inputSchema` and optionally " +
      "`outputSchema`: a list, JSON text, or the path of a JSON or YAML file.",
  ),
  description: description(200),
});
