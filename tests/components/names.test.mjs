import assert from "node:assert/strict";
import fc from "fast-check";
import { describe, it } from "mocha";
import { dashed, physicalName, underscored } from "../../dist/components/names.js";
import { targetName } from "../../dist/tree/tools/index.js";

const check = (property) => fc.assert(property, { seed: 7, numRuns: 500 });
const words = fc.array(fc.oneof(fc.string({ unit: "grapheme", maxLength: 80 }), fc.stringMatching(/^[aB_-]{0,70}$/)), {
  minLength: 1,
  maxLength: 5,
});

describe("names", () => {
  it("fit AWS's patterns whatever they are made from", () => {
    check(
      fc.property(words, (parts) => {
        assert.match(physicalName(dashed(48), parts, null), /^(?=.{1,48}$)([0-9a-z]-?)+$/);
        assert.match(physicalName(underscored(48), parts, null), /^[a-z][a-z0-9_]{0,47}$/);
      }),
    );
  });

  it("differ when any part differs, even one that is cut or cleaned away", () => {
    check(
      fc.property(words, fc.constantFrom("-", "_", "a", "A"), (parts, extra) => {
        const changed = [...parts.slice(0, -1), parts.at(-1) + extra];
        assert.notEqual(physicalName(dashed(48), parts, null), physicalName(dashed(48), changed, null));
      }),
    );
    assert.notEqual(physicalName(dashed(48), ["a-b", "c"], null), physicalName(dashed(48), ["a", "b-c"], null));
  });

  it("keep something of every part", () => {
    assert.match(
      physicalName(dashed(48), ["p".repeat(90), "prod", "shop", "k".repeat(90)], null),
      /^p+-prod-shop-k+-\w{8}$/,
    );
  });

  it("of targets are legal for every key", () => {
    check(
      fc.property(fc.stringMatching(/^[\w-]{0,60}[a-z][\w-]{0,60}$/), (key) =>
        /^(?=.{1,100}$)([0-9a-zA-Z]-?)+$/.test(targetName(key)),
      ),
    );
  });
});
