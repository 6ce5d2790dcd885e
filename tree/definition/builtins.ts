import { VARIABLE } from "./common";
import { role } from "./role";
import { type Fields, type Shape, either, integer, list, map, optional, text } from "./shapes";

/** Names of built-in tools: a list, or one text with commas between them. */
export const builtinNames: Shape = either(text({ plain: true, min: 0 }), list(text({ plain: true })));

export const builtinSettings: Fields = {
  environment: optional(
    map(text({ min: 0 }), { key: VARIABLE }),
    "Plain settings of the built-in tools. `pulumi-agentcore builtins` lists what each tool needs.",
  ),
  secrets: optional(
    map(text({ secret: true }), { key: VARIABLE }),
    "Settings of the built-in tools that are kept in Secrets Manager, such as API keys. Up to 64 KB in all.",
  ),
};

/** The keys of a tool that the shipped Lambda function answers. */
export const builtinTool: Fields = {
  builtin: optional(builtinNames, "Built-in tools to serve, such as `web_fetch, get_city_weather`."),
  ...builtinSettings,
  timeout: optional(
    integer({ min: 5, max: 900 }),
    "Seconds that a call of a built-in tool may take. Defaults to what the slowest of them needs.",
  ),
  role: { ...role, doc: `The role of the built-in tools' function. ${role.doc}` },
};
