import { authorizer } from "./authorizer";
import { description, kmsKey, ownTags, reference } from "./common";
import { governance } from "./governance";
import { role } from "./role";
import { type RecordShape, choice, list, optional, record, text } from "./shapes";
import { telemetry } from "./telemetry";

export const DEFAULT_MCP_VERSIONS: string[] = ["2025-03-26", "2025-06-18", "2025-11-25"];

const protocol = record("Protocol", "How a gateway speaks MCP.", {
  type: optional(choice(["MCP"], { plain: true }), "The protocol.", "MCP"),
  instructions: optional(text({ max: 2048 }), "Guidance that clients receive when they connect."),
  searchType: optional(
    choice(["SEMANTIC"], { plain: true }),
    "Adds a tool that searches the others. Changing it replaces the gateway, which changes its URL.",
  ),
  supportedVersions: optional(
    list(text({ format: { pattern: /^\d{4}-\d\d-\d\d$/, expected: "an MCP version, such as 2025-11-25" } }), {
      min: 1,
    }),
    "The MCP versions that are served.",
    DEFAULT_MCP_VERSIONS,
  ),
});

export const gateway: RecordShape = record("GatewaySettings", "An MCP endpoint that serves tools.", {
  tools: optional(list(reference), "Keys of `tools`, up to 100."),
  authorizer: optional(
    authorizer,
    "Who may call it; `AWS_IAM` by default. Changing the type replaces the gateway, which changes its URL.",
  ),
  protocol: optional(protocol, "MCP settings."),
  ...governance,
  ...telemetry,
  description: description(200),
  role,
  kmsKey: optional(kmsKey, "The KMS key that encrypts it, in place of the stack-wide one: an ARN or an alias."),
  exceptionLevel: optional(choice(["DEBUG"]), "`DEBUG` shows callers the details of errors."),
  tags: ownTags,
});
