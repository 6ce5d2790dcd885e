import assert from "node:assert/strict";
import path from "node:path";
import fc from "fast-check";
import { describe, it } from "mocha";
import { VariableSyntaxError, parseTemplate } from "../../dist/tree/file/syntax.js";
import { assertProblems, read } from "../support/trees.mjs";

const readFile = (text, args, files) => read({ file: "ai.yml", ...args }, { "ai.yml": text, ...files });

/** A file whose one agent has this description, on line 4. */
const described = (value, rest = "") => `ai:\n  agents:\n    bot:\n      description: ${value}\n${rest}`;
const AT = "ai.agents.bot.description";

function descriptionOf(value, rest, args, files) {
  const { tree, problems } = readFile(described(value, rest), args, files);
  assert.ok(tree, JSON.stringify(problems));
  return tree.agents[0].description;
}

const CUSTOM = `service: shop
provider: { region: eu-west-1 }
custom:
  dev: { tier: small }
  prod: { tier: large }
  alias: \${self:custom.dev}
  list: [first, second]
  version: 1.10
  off: false
  unused: \${vault:nowhere}
`;

describe("a file's variables", () => {
  for (const [written, expected] of [
    ["${self:service}-${sls:stage}", "shop-dev"],
    ["${self:custom.${opt:stage, 'prod'}.tier}", "small"],
    ["${self:custom.alias.tier}", "small"],
    ["${self:custom.list.1} ${self:custom.list[0]}", "second first"],
    ["${self:custom.version}", "1.10"],
    ["v${self:custom.version}", "v1.10"],
    ["${self:custom.off, 'on'}", "false"],
    ["${self:custom.none, opt:none, 'a, b}'}", "a, b}"],
    ['${opt:none, "${self:service}!"}', "shop!"],
    ["${opt:none, ${self:service}}", "shop"],
    ["${opt:none, 30}", "30"],
    ["${opt:none, null}", undefined],
    ["${opt:none, 1.10}", "1.10"],
    ["${opt:none, 12345678901234567890}", "12345678901234567890"],
    ['!Join [":", [iam, 012345678901, root]]', "iam:012345678901:root"],
    ['!Sub ["a-${X}", { X: 012 }]', "a-012"],
    ["!Select [1, [1.0, 1.10]]", "1.10"],
    ["{ Fn::Select: [0, [012]] }", "012"],
    ["${self:service, ${self:nothing}}", "shop"],
    ["${self:provider.stage} ${aws:region}", "dev eu-west-1"],
    ["${strToBool(${opt:none, '1'})}", "true"],
    ["\\${self:service} ${name} ${aws:username} ${HOME:-/}", "${self:service} ${name} ${aws:username} ${HOME:-/}"],
    ["!Sub '${AWS::Region}/${self:service}/${!Kept}/${aws:userid}'", "eu-west-1/shop/${Kept}/${aws:userid}"],
    ["!Sub ['${A}-${AWS::StackName}', { A: !Ref 'AWS::Region' }]", "eu-west-1-shop-dev"],
    ["{ 'Fn::Join': [':', [a, { Ref: 'AWS::Region' }, 7]] }", "a:eu-west-1:7"],
    ["!Join ['+', '${self:custom.list}']", "first+second"],
    ["!Select [1, !Split [',', 'a,b']]", "b"],
    ["!Base64 hello", "aGVsbG8="],
    ["!ToJsonString { a: '${self:service}' }", '{"a":"shop"}'],
    ["!Ref AWS::NoValue", undefined],
  ]) {
    it(`resolves ${written}`, () => assert.equal(descriptionOf(written, CUSTOM), expected));
  }

  it("takes params from the arguments, then the stage, then the defaults", () => {
    const rest =
      "stages: { prod: { params: { a: x, b: stage } }, default: { params: { b: x, c: default } } }\nparams: { prod: { d: old } }";
    const args = { stage: "prod", params: { a: "given" }, options: { e: "option" } };
    const value = "${param:a} ${param:b} ${param:c} ${param:d} ${opt:e}";
    assert.equal(descriptionOf(value, rest, args), "given stage default old option");
  });

  it("reads the environment, then .env.<stage>, then .env, and takes their values as text", () => {
    const files = { ".env": "PATH=x\nSHOP_A=x\nSHOP_B='${self:service}'", ".env.dev": "\uFEFFSHOP_A=stage\r\n" };
    assert.equal(descriptionOf("${env:SHOP_A} ${env:SHOP_B}", "", {}, files), "stage ${self:service}");
    assert.equal(descriptionOf("${env:HOME}", "", {}, { ".env": "HOME=x" }), process.env.HOME ?? "x");
    assert.equal(descriptionOf("${env:SHOP_A, 'unread'}", "useDotenv: false", {}, files), "unread");
  });

  it("includes files, and reports their faults at their own lines", () => {
    const files = { "dev.json": { a: { b: "${self:service}" } }, "note.txt": "${kept:as-is}" };
    const value = "${file(./${sls:stage}.json):a.b} ${file('note.txt')} ${file(absent.yml):a, 'none'}";
    assert.equal(descriptionOf(value, CUSTOM, {}, files), "shop ${kept:as-is} none");
    const { problems } = readFile(
      "functions:\n  - ${file(f.yml)}\nai: {}",
      {},
      { "f.yml": "echo:\n  handler: echo.handler\n  timeout: 0" },
    );
    assert.deepEqual(
      problems.map((it) => `${path.basename(it.file)}:${it.line} ${it.path}`),
      ["f.yml:3 functions.echo.timeout"],
    );
  });

  it("takes what else the file names from references", () => {
    const references = { B: "name", "B.Arn": "arn", shared: "export", "cf:base.Url": "url", IsProd: "false" };
    const value = "!Join [' ', [!Ref B, !GetAtt [B, Arn], !ImportValue shared, '${cf:base.Url}', !If [IsProd, a, b]]]";
    assert.equal(descriptionOf(value, "", { references }), "name arn export url b");
  });

  for (const [written, message] of [
    ["${env:SHOP_UNSET}", /env:SHOP_UNSET.* has no value\. Set it in the environment/],
    ["${param:tier}", /--param/],
    ["${slf:service}", /did you mean "self:service"/],
    ["${aws:acountId}", /did you mean "aws:accountId"/],
    ["${cf:base.Url, 'x'}", /--reference "cf:base.Url=VALUE"/],
    ["!GetAtt Bucket.Arn", /--reference "Bucket.Arn=VALUE"/],
    ["!GetAtt BotRuntim.AgentRuntimeArn", /did you mean "BotRuntime.AgentRuntimeArn"/],
    ["!GetAtt BotRuntime.AgentRuntimeArm", /Did you mean "AgentRuntimeArn"/],
    ["!FindInMap [a, b, c]", /Fn::FindInMap is not supported/],
    ["!Join x", /must be a list/],
    ["${file(settings.js):a}", /is code, which is not run/],
    ["x${self:ai.agents.bot.description}", /cycle/],
    ["x${self:other}", /puts a list, a map or nothing into a text/],
    ["${env:A, hunter2}", /^a fallback must be .* Quote it\.$/],
    ["${env:A, 'hunter2}", /^a variable lacks its closing '\. Add it\.$/],
    ["${self:other.${aws:accountId}}", /only a deployment knows/],
  ]) {
    it(`explains ${written}, once and on its line`, () => {
      const errors = readFile(described(written, "other: {}")).problems.filter(({ severity }) => severity === "error");
      assert.deepEqual(
        errors.map(({ line, path: at }) => [line, at.slice(0, AT.length)]),
        [[4, AT]],
      );
      assert.match(errors[0].message, message);
    });
  }

  it("leaves a number a number where no text is meant", () => {
    const value = '!ToJsonString { a: "${opt:none, 0.70}", b: !If [Prod, 9.90, 1], c: !Select [0, [1.0]] }';
    const args = { references: { Prod: "true" } };
    assert.equal(descriptionOf(value, "", args), '{"a":0.7,"b":9.9,"c":1}');
    assert.equal(descriptionOf("!If [Prod, 9.90, 1]", "", args), "9.90");
    assert.equal(descriptionOf('!Join ["-", [!If [Prod, 012, 1], "${opt:none, 1.10}"]]', "", args), "012-1.10");
  });

  it("goes on checking around a fault, and around values that only a deployment knows", () => {
    const text = "ai:\n  agents:\n    bot:\n      handler: ${opt:none}\n      description: ${ssm:/a}\n      gatway: x";
    assertProblems(readFile(text), { "ai.agents.bot.handler": /has no value/, "ai.agents.bot.gatway": /Did you mean/ });
  });

  it("refuses cycles, long chains, deep nesting and expansion bombs", () => {
    const levels = (count, link) =>
      Array.from({ length: count }, (_, level) => `l${level}: ${link(`\${self:l${level + 1}}`)}`);
    const errorOf = (text) => JSON.stringify(readFile(text).problems);
    const bomb = (count, link, user = described("${self:l0}")) =>
      errorOf(user + [...levels(count, link), `l${count}: x`].join("\n"));
    assert.match(errorOf(described("${self:a}", "a: ${self:b}\nb: ${self:a}")), /cycle/);
    assert.match(errorOf(described("${self:a}", "a:\n  b: ${self:a}")), /cycle/);
    assert.match(
      bomb(5000, (next) => next),
      /chain/,
    );
    assert.match(
      bomb(5000, (next) => `x${next}`),
      /chain/,
    );
    assert.match(
      bomb(60, (next) => next + next),
      /Use fewer/,
    );
    assert.match(
      bomb(60, (next) => `["${next}", "${next}"]`),
      /Use fewer/,
    );
    assert.match(errorOf(described(`${"${self:".repeat(50_000)}a`)), /nests/);
  });

  it("parses any text or says why not, and leaves text without variables alone", () => {
    const token = fc.constantFrom("${", "}", "self:", "file(", ")", ",", "'", '"', "\\", "a", " ", "AWS::");
    const property = fc.property(fc.array(token, { maxLength: 30 }), (tokens) => {
      const text = tokens.join("");
      try {
        const parts = parseTemplate(text);
        if (!/\$\{ *\w+(\(|:)/.test(text)) assert.equal(parts.join(""), text);
      } catch (error) {
        if (!(error instanceof VariableSyntaxError)) throw error;
      }
    });
    fc.assert(property, { seed: 7, numRuns: 2000 });
  });

  it("refuses values for variables where there is no file, and inside one", () => {
    assertProblems(read({ params: { a: "b" } }), { params: /there is no file/ });
    assertProblems(readFile("ai: { stage: prod }"), { "ai.stage": /a file cannot set/ });
  });
});
