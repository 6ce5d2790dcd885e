import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { describe, it } from "mocha";
import { RULES } from "../../dist/policy/rules/index.js";
import { judge } from "../policy/judge.mjs";
import { deploy } from "../support/deploy.mjs";
import { PAGES, codeBlocks, readPage } from "../support/docs.mjs";
import { folderWith, repository } from "../support/folders.mjs";

const slug = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, "")
    .replaceAll(" ", "-");
const anchorsOf = (page) => [...readPage(page).matchAll(/^#+ (.+)$/gm)].map(([, heading]) => slug(heading));

function mandatoryFindings(store) {
  const resources = store.all().map(({ type, name, state }) => ({ type, name: `${type} ${name}`, inputs: state }));
  const isMandatory = ({ rule }) => RULES.find(({ name }) => name === rule).level === "mandatory";
  return judge(resources, { isPreview: false }).filter((finding) => isMandatory(finding) && !finding.undecided);
}

describe("the manual", () => {
  for (const page of PAGES) {
    for (const { line, code } of codeBlocks(page, "yaml").filter(({ code }) => /^ai:/m.test(code))) {
      it(`deploys the tree at ${page}:${line}, and the policy pack lets it pass`, async () => {
        const folder = folderWith({ "ai.yml": code });
        fs.cpSync(path.join(repository, "tests/fixtures/docs"), folder, { recursive: true });
        const { plan, store } = await deploy({ file: "ai.yml" }, { folder });
        assert.ok(plan.some(({ type }) => type.startsWith("aws:bedrock/")));
        assert.deepEqual(mandatoryFindings(store), []);
      });
    }
  }

  it("links only to files and headings that exist", () => {
    const broken = PAGES.flatMap((page) =>
      [...readPage(page).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)\s]+))?\)/g)]
        .filter(([, file, anchor]) => {
          const target = file ? path.join(path.dirname(page), file) : page;
          return !fs.existsSync(path.join(repository, target)) || (anchor && !anchorsOf(target).includes(anchor));
        })
        .map(([link]) => `${page}: ${link}`),
    );
    assert.deepEqual(broken, []);
  });
});
