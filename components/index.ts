export { Agent } from "./agent";
export { Ai } from "./ai";
export type * from "./children";
export type { Credential } from "./credentials";
export { InvalidTreeError } from "./errors";
export { Gateway } from "./gateway";
export type * from "./generated/args";
export type { ToolDefinitionArgs } from "./tool-definition";
