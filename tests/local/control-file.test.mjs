import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { describe, it } from "mocha";
import { TYPES } from "../../dist/local/resources/types.js";
import { ASSET, SIGNATURE } from "../../dist/local/values/wire.js";
import { handDrivenCloud } from "../support/declarations.mjs";
import { folderWith } from "../support/folders.mjs";

const open = (folder) => handDrivenCloud({ file: path.join(folder, "cloud"), programDirectory: folder });
const upload = (folder) =>
  open(folder).create("object", "notes", {
    bucket: "files",
    source: { [SIGNATURE]: ASSET, path: path.join(folder, "notes") },
  });

describe("the local cloud's file", () => {
  it("is private, and can be moved together with its assets", () => {
    const folder = folderWith({ notes: "deployed" });
    upload(folder);
    fs.writeFileSync(path.join(folder, "notes"), "edited since");
    assert.equal(fs.statSync(path.join(folder, "cloud")).mode & 0o777, 0o600);
    assert.ok(!fs.readFileSync(path.join(folder, "cloud"), "utf8").includes(folder));
    const moved = path.join(folderWith(), "moved");
    fs.renameSync(folder, moved);
    const { source } = open(moved).cloud.store.get(TYPES.object, "files/notes").state;
    assert.equal(fs.readFileSync(source.file, "utf8"), "deployed");
  });

  it("keeps every acknowledged write when the last one was cut short", () => {
    const folder = folderWith();
    const first = open(folder);
    first.role("kept");
    first.remove("role", first.role("deleted").id);
    fs.appendFileSync(path.join(folder, "cloud"), '{"put":{"type":"aws:iam/ro');
    open(folder).role("later");
    const names = open(folder)
      .cloud.store.all()
      .map(({ name }) => name);
    assert.deepEqual(names, ["kept", "later"]);
  });

  it("drops the assets that nothing uses any more", () => {
    const folder = folderWith({ notes: "first" });
    upload(folder);
    fs.writeFileSync(path.join(folder, "notes"), "second");
    const { source } = upload(folder);
    assert.deepEqual(fs.readdirSync(path.dirname(source.file)), [path.basename(source.file)]);
  });

  it("says which line is damaged", () => {
    assert.throws(() => open(folderWith({ cloud: "{}\nnonsense\n" })), /cloud:2 is damaged/);
  });
});
