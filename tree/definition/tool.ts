import { builtinTool } from "./builtins";
import { description, glob, reference } from "./common";
import { toolCredentials } from "./credentials";
import { functionReference } from "./function";
import { type RecordShape, choice, free, list, optional, record, required, text } from "./shapes";

export const REST_METHODS: readonly string[] = ["DELETE", "GET", "HEAD", "OPTIONS", "PATCH", "POST", "PUT"];

const toolList = free("string | ToolDefinitionArgs | ToolDefinitionArgs[]");
const apiDocument = free("string | object");
const method = choice(REST_METHODS, { plain: true });
const resourcePath = text({ plain: true, format: { pattern: /^\/\S*$/, expected: "a path that starts with /" } });

const apiGateway = record("ApiGatewayStage", "A stage of a REST API in the gateway's account and region.", {
  restApiId: required(
    text({ format: { pattern: /^[a-z0-9]+$/, expected: "a REST API's id, such as a1b2c3d4e5" } }),
    "The REST API's id.",
  ),
  stage: required(
    text({ max: 128, format: { pattern: /^[\w-]+$/, expected: "a REST API stage's name" } }),
    "The stage.",
  ),
  filters: required(
    list(
      record("ApiGatewayFilter", "Methods that become tools.", {
        path: required(resourcePath, "A resource's path, such as `/pets/{id}`, or `/pets/*` for all below `/pets`."),
        methods: required(list(method, { min: 1 }), "The HTTP methods."),
      }),
      { min: 1 },
    ),
    "The methods that become tools. Each needs an operation name in the API, or an override.",
  ),
  overrides: optional(
    list(
      record("ApiGatewayOverride", "The tool for one method that a filter lets through.", {
        path: required(resourcePath, "The resource's exact path."),
        method: required(method, "The HTTP method."),
        name: required(text({ plain: true }), "The tool's name."),
        description: optional(text(), "What the tool does. Defaults to the API's own documentation."),
      }),
    ),
    "Names and descriptions to use instead of the API's own.",
  ),
});

export const tool: RecordShape = record("Tool", "A gateway target. Clients see its tools as `<key>___<tool name>`.", {
  function: optional(functionReference, "The Lambda function that answers: a key of `functions`, or an ARN."),
  toolSchema: optional(
    toolList,
    "The tools that `function` answers, each with `name`, `description`, `inputSchema` and optionally " +
      "`outputSchema`: a list, JSON text, or the path of a JSON or YAML file.",
  ),
  openapi: optional(
    apiDocument,
    "An OpenAPI 3.0, 3.1 or Swagger 2 spec: the path of a YAML or JSON file, its text, an object, or an `s3://` URI.",
  ),
  serverUrl: optional(text(), "For `openapi`: the API's address. Defaults to the spec's first public server."),
  operations: optional(
    list(glob, { min: 1, restricts: true }),
    "For `openapi`: the operations to serve, by id, tag or glob. A leading `!` leaves out, and the last match wins. " +
      "Defaults to all.",
  ),
  smithy: optional(apiDocument, "A Smithy model, as IDL or JSON AST: a path, its text, an object, or an `s3://` URI."),
  mcp: optional(text(), "The `https://` URL of an MCP server. AWS lists its tools while deploying, so it must be up."),
  listingMode: optional(
    choice(["DEFAULT", "DYNAMIC"], { plain: true }),
    "For `mcp` and `agent`: whether its tools are listed once on deployment (`DEFAULT`) or on every request (`DYNAMIC`).",
  ),
  mcpToolSchema: optional(
    toolList,
    "For `mcp` with the `AUTHORIZATION_CODE` grant, which needs it: the server's tools, in any form of `toolSchema`.",
  ),
  apiGateway: optional(apiGateway, "A stage of an API Gateway REST API."),
  agent: optional(
    reference,
    "A key of `agents` whose `protocol` is `MCP`. The gateway signs its calls to it, and is granted them.",
  ),
  ...builtinTool,
  credentials: optional(
    toolCredentials,
    "How the gateway signs in: a key of `credentials`, a type, or the full form. Defaults to the gateway's role for " +
      "`function`, `smithy`, `apiGateway`, `agent` and URLs that AWS hosts, and otherwise to `NONE`.",
  ),
  description: description(200),
});
