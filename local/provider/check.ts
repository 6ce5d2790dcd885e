import { rulesFor } from "../resources";
import type { Violation } from "../resources/fields";
import { automaticName, checkInputs } from "../resources/inputs";
import type { Declaration } from "../cloud";
import type { Properties } from "../store";
import { sha256 } from "../values/hash";
import { reveal } from "../values/wire";

/** Where the real provider, too, notes the inputs that it made up. */
export const MADE_UP = "__defaults";

/** Completes the inputs with a name and a region, and finds what is wrong with those that are known. */
export function check(
  { type, name, inputs, region }: Declaration,
  oldInputs: Properties,
  randomSeed: Uint8Array,
): { inputs: Properties; violations: Violation[] } {
  const rules = rulesFor(type);
  const naming = automaticName(rules, name, reveal(inputs), sha256(randomSeed));
  const madeUp = Object.keys(naming);
  for (const property of (oldInputs[MADE_UP] ?? []) as string[]) {
    if (property in naming) naming[property] = oldInputs[property];
  }
  const regional = type.startsWith("aws:") && !rules.global;
  const completed = {
    ...(regional && { region }),
    ...inputs,
    ...naming,
    ...(madeUp.length > 0 && { [MADE_UP]: madeUp }),
  };
  return { inputs: completed, violations: checkInputs(rules, reveal(completed)) };
}
