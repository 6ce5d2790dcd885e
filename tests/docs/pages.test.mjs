import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { describe, it } from "mocha";
import { deploy } from "../support/deploy.mjs";
import { PAGES, codeBlocks, readPage } from "../support/docs.mjs";
import { folderWith, repository } from "../support/folders.mjs";

const slug = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, "")
    .replaceAll(" ", "-");
const anchorsOf = (page) => [...readPage(page).matchAll(/^#+ (.+)$/gm)].map(([, heading]) => slug(heading));

describe("the manual", () => {
  for (const page of PAGES) {
    for (const { line, code } of codeBlocks(page, "yaml").filter(({ code }) => /^ai:/m.test(code))) {
      it(`deploys the tree at ${page}:${line}`, async () => {
        const folder = folderWith({ "ai.yml": code });
        fs.cpSync(path.join(repository, "tests/fixtures/docs"), folder, { recursive: true });
        const { plan } = await deploy({ file: "ai.yml" }, { folder });
        assert.ok(plan.some(({ type }) => type.startsWith("aws:bedrock/")));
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
