import assert from "node:assert/strict";
import { readAiTree } from "../../dist/tree/index.js";
import { folderWith } from "./folders.mjs";

/** Code for `functions: { echo }` and for an agent that is given as `{}`. */
export const CODE = {
  "echo.mjs": "export const handler = async (event) => event;",
  "agent.py": "print('ready')",
};

export const ECHO = { handler: "echo.handler" };

export const SCHEMA = [
  {
    name: "say",
    description: "Repeats a text.",
    inputSchema: { type: "object", properties: { text: { type: "string" } }, required: ["text"] },
  },
];

export const lambdaArn = (name, account = "123456789012") => `arn:aws:lambda:us-east-1:${account}:function:${name}`;

/** A Lambda tool. */
export const tool = (fn = "echo") => ({ function: fn, toolSchema: SCHEMA });

export const DISCOVERY_URL = "https://login.example.com/.well-known/openid-configuration";

/** Reads `Ai`'s arguments in a folder that holds `CODE` and `files`. */
export const read = (args, files = {}) => readAiTree(args, folderWith({ ...CODE, ...files }));

/** Asserts that the problems of this severity are exactly these: `{ path: pattern of its message }`. */
export function assertProblems({ problems }, expected, severity = "error") {
  const found = problems.filter((problem) => problem.severity === severity);
  assert.deepEqual(
    found.map(({ path }) => path).sort(),
    Object.keys(expected).sort(),
    JSON.stringify(problems, null, 2),
  );
  for (const { path, message } of found) assert.match(message, expected[path]);
}
