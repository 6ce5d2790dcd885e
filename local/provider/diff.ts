import { DiffResponse, PropertyDiff } from "@pulumi/pulumi/proto/provider_pb";
import { isDeepStrictEqual } from "node:util";
import { rulesFor } from "../resources";
import { createOnlyProperties } from "../resources/inputs";
import type { Properties } from "../store";
import { isAsset } from "../values/assets";
import { isObject, reveal } from "../values/wire";

type Kind = "ADD" | "DELETE" | "UPDATE";

const stepTo = (key: string): string => (/^[a-zA-Z_]\w*$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`);

function changesBetween(before: unknown, after: unknown, path: string): [path: string, kind: Kind][] {
  // An asset is its content, wherever the file lies.
  if (isAsset(before) && isAsset(after)) return before.hash === after.hash ? [] : [[path, "UPDATE"]];
  if (Array.isArray(before) && Array.isArray(after)) {
    const longer = before.length > after.length ? before : after;
    return longer.flatMap((_, index) => changesBetween(before[index], after[index], `${path}[${index}]`));
  }
  if (isObject(before) && isObject(after)) {
    const keys = Object.keys({ ...before, ...after });
    return keys.flatMap((key) => changesBetween(before[key], after[key], path + stepTo(key)));
  }
  if (isDeepStrictEqual(before, after)) return [];
  return [[path, before === undefined ? "ADD" : after === undefined ? "DELETE" : "UPDATE"]];
}

/** Compares two sets of inputs, path by path. Spelling out a default is no change. */
export function diff(type: string, oldInputs: Properties, newInputs: Properties): DiffResponse {
  const rules = rulesFor(type);
  const before = { ...rules.defaults, ...reveal(oldInputs) };
  const after = { ...rules.defaults, ...reveal(newInputs) };
  const createOnly = createOnlyProperties(rules, before, after);
  const response = new DiffResponse().setHasdetaileddiff(true);
  for (const property of Object.keys({ ...before, ...after })) {
    const changes = changesBetween(before[property], after[property], property);
    if (changes.length === 0) continue;
    const replaces = createOnly.includes(property);
    response.addDiffs(property);
    if (replaces) response.addReplaces(property);
    for (const [path, kind] of changes) {
      const change = new PropertyDiff().setKind(PropertyDiff.Kind[replaces ? (`${kind}_REPLACE` as const) : kind]);
      response.getDetaileddiffMap().set(path, change.setInputdiff(true));
    }
  }
  const { DIFF_SOME, DIFF_NONE } = DiffResponse.DiffChanges;
  return response
    .setChanges(response.getDiffsList().length > 0 ? DIFF_SOME : DIFF_NONE)
    .setDeletebeforereplace(type.startsWith("aws-native:"));
}
