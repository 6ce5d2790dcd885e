import assert from "node:assert/strict";
import path from "node:path";
import { describe, it } from "mocha";
import { DISCOVERY_URL, SCHEMA, assertProblems, read } from "../support/trees.mjs";

const readFile = (text, files) => read({ file: "ai.yml" }, { "ai.yml": text, ...files });
const located = ({ problems }) => problems.map(({ file, line, path: at }) => `${path.basename(file)}:${line} ${at}`);

const CLEAN = `functions:
  echo:
    handler: echo.handler
ai:
  tools:
    a:
      function: echo
      description: Größe und 価格
      toolSchema: tools.json
`;

describe("a tree file", () => {
  for (const [written, fix] of [
    ["{ apiKey: !hunter2 }", /starts with "!", put it in quotes/],
    ["{ apiKey: !!hunter2 x }", /starts with "!", put it in quotes/],
    ["{ apiKey: !a!hunter2 x }", /starts with "!", put it in quotes/],
    ["{ apiKey: !hunter2^ }", /starts with "!", put it in quotes/],
    ["{ apiKey: *hunter2 }", /starts with "\*", put it in quotes/],
    ["{ apiKey:hunter2 }", /with the space/],
    ["{ apiKey=hunter2 }", /with the space/],
    ["{ apiKey hunter2 }", /with the space/],
    ["{ apiKey: abc,hunter2 }", /quotes around a value with a comma/],
    ["{ apiKey: a }\n  agents: { bot: { environment: { TOKEN:hunter2 } } }", /with the space/],
    ["{ apiKey: a }\n  agents: { bot: { environment: { TOKEN: abc,hunter2 } } }", /value with a comma/],
    ["{ apiKey: a }\n  agents: { bot: { environment: { TOKEN: a,hunter2=x,hunter2!, B: b } } }", /value with a comma/],
    [
      "{ apiKey: a }\n  agents: { bot: { artifact: { image: { buildArgs: { A: a,hunter2 } } } } }",
      /value with a comma/,
    ],
    [
      "{ apiKey: a }\nprovider: { environment: { TOKEN: a,hunter2 } }\nfunctions: { echo: { handler: echo.handler } }",
      /value with a comma/,
    ],
  ]) {
    it(`tells how to fix ${JSON.stringify(written)} without quoting the secret`, () => {
      const { tree, problems } = readFile(`ai:\n  credentials:\n    key: ${written}`);
      assert.equal(tree, undefined);
      assert.match(problems.map(({ message }) => message).join("\n"), fix);
      assert.doesNotMatch(JSON.stringify(problems), /hunter2/);
    });
  }

  it("names a variable that was left empty, and takes an agent that is only a name", () => {
    const { problems } = readFile('ai:\n  agents:\n    bot:\n      environment: { EMPTY: , "QUOTED" : }');
    assert.deepEqual(
      problems.map(({ path }) => path),
      ["ai.agents.bot.environment.EMPTY", "ai.agents.bot.environment.QUOTED"],
    );
    assert.equal(readFile("ai: { agents: { one, two } }").tree.agents.length, 2);
  });

  it("refuses a restriction that has nothing under it, since an absent one allows more", () => {
    const text = `ai:
  tools:
    api: { openapi: s3://specs/api.json, operations: }
  gateways:
    ruled:
      policies:
        # - { allow: [api], anyone: true }
    limited:
      tools: [api]
      policies: [{ allow: [api], anyone: true, arguments: }]
    signed:
      authorizer: { type: CUSTOM_JWT, jwt: { discoveryUrl: "${DISCOVERY_URL}", allowedClients: [web], allowedScopes: } }
  agents:
    bot:
      models:
      description:
      role: { statements: [{ Effect: Allow, Action: s3:GetObject, Resource: "*", Condition: }] }`;
    const paths = [
      "ai.tools.api.operations",
      "ai.gateways.ruled.policies",
      "ai.gateways.signed.authorizer.jwt.allowedScopes",
      "ai.gateways.limited.policies[0].arguments",
      "ai.agents.bot.models",
    ];
    assertProblems(readFile(text), {
      ...Object.fromEntries(paths.map((at) => [at, /has nothing under it/])),
      "ai.agents.bot.role.statements[0].Condition": /must map operators/,
    });
  });

  it("gives an entry the service's settings under any spelling of its own", () => {
    const { tree, problems } = readFile(`
provider: { memorySize: 128, timeout: 9, environment: { SHARED: a } }
functions: { echo: { handler: echo.handler, memory_size: 256, Timeout: 20, Environment: { OWN: b } } }
ai: {}`);
    assert.deepEqual(problems, []);
    const [{ memorySize, timeout, environment }] = tree.functions;
    assert.deepEqual([memorySize, timeout, environment], [256, 20, { SHARED: "a", OWN: "b" }]);
  });

  it("gives each problem its file and line, through anchors and into the files that it names", () => {
    const text = `custom:
  base: &base
    timeout: 0
functions:
  echo:
    <<: *base
    handler: echo.handler
ai:
  tools:
    a: { function: echo, toolSchema: tools.yml }
  gateways:
    main:
      tools:
        - a
        - b
`;
    const result = readFile(text, {
      "tools.yml": "- name: say\n  description: Says.\n  inputSchema:\n    type: objekt\n",
    });
    assert.deepEqual(located(result), [
      "ai.yml:3 functions.echo.timeout",
      "ai.yml:15 ai.gateways.main.tools[1]",
      "tools.yml:4 ai.tools.a.toolSchema[0].inputSchema.type",
    ]);
  });

  it("reads the same with a BOM, CRLF, comments and tab-indented JSON", () => {
    const summary = ({ tree }) => tree.gateways[0].tools.map(({ description, target }) => [description, target.tools]);
    const saved = readFile(`\uFEFF# The tree\n---\n${CLEAN}`.replaceAll("\n", "\r\n"), {
      "tools.json": `\uFEFF${JSON.stringify(SCHEMA, null, "\t")}`,
    });
    assert.deepEqual(summary(saved), summary(readFile(CLEAN, { "tools.json": SCHEMA })));
    assert.equal(summary(saved)[0][0], "Größe und 価格");
  });

  it("keeps numbers and dates that are meant as text as they were written", () => {
    const { tree } = readFile(
      "ai:\n  agents:\n    bot:\n      environment: { A: 1.10, B: 012345678901, C: 2025-11-25, D: 12345678901234567890 }\n",
    );
    assert.deepEqual(tree.agents[0].environment, {
      A: "1.10",
      B: "012345678901",
      C: "2025-11-25",
      D: "12345678901234567890",
    });
  });

  it("resolves paths from its own folder", () => {
    const { tree } = read({ file: "app/ai.yml" }, { "app/ai.yml": CLEAN, "app/tools.json": SCHEMA, "app/echo.py": "" });
    assert.equal(tree.functions[0].code.entry, "echo.py");
  });

  it("names the cause when it cannot be read, without quoting its text", () => {
    const broken = readFile("ai:\n  tags: { token: hunter2\n");
    assertProblems(broken, { "": /not valid YAML/ });
    assert.doesNotMatch(broken.problems[0].message, /hunter2/);
    assertProblems(readFile("ai:\n  agents:\n    a: {}\n    a: {}\n"), { "": /duplicate/ });
    assertProblems(readFile(Buffer.from("\uFEFFai: {}", "utf16le")), { "": /Save it as UTF-8/ });
    assertProblems(readFile("```yaml\nai: {}\n```"), { "": /Line 1 has a Markdown fence/ });
    assertProblems(readFile("service:\u00a0shop\nai: {}"), { "": /Line 1 has a no-break space/ });
    assertProblems(readFile('// The tree\n{\n  "ai": {}\n}'), { "": /Line 1 has a \/\/ or/ });
    assertProblems(readFile("tools: {}"), { "": /under a top-level key "ai"/ });
    assertProblems(read({ file: "absent.yml" }), { "": /does not exist/ });
  });

  it("refuses an alias bomb and deep nesting", () => {
    const levels = Array.from(
      { length: 30 },
      (_, level) => `l${level + 1}: &l${level + 1} [*l${level}, *l${level}, *l${level}]`,
    );
    assertProblems(readFile(["l0: &l0 [x]", ...levels, "ai: {}"].join("\n")), { "": /fewer aliases/ });
    assertProblems(readFile(`ai: ${"[".repeat(5000)}${"]".repeat(5000)}`), { "": /nest/i });
  });

  it("takes stack-wide settings beside it, but no entries", () => {
    const files = { "ai.yml": "ai: { tags: { a: file, b: file }, gateways: { main: {} } }" };
    assert.deepEqual(read({ file: "ai.yml", tags: { b: "args" } }, files).tree.gateways[0].tags, {
      a: "file",
      b: "args",
    });
    assertProblems(read({ file: "ai.yml", agents: { bot: {} } }, files), { agents: /together with file/ });
  });
});
