import type { Properties, StoredResource } from "../store";
import { isKeptFile } from "./assets";
import { filterValues, secret } from "./wire";

/** What a program gets back: the state, with its inputs as it sent them, so that secrets stay secret. */
export function outputsOf(state: Properties, sent: Properties): Properties {
  return { ...filterValues(state, (value) => value !== undefined && !isKeptFile(value)), ...sent };
}

/** What a program gets back when it looks up a resource that it did not declare. */
export function recalledOutputs({ state, inputs, secretInputs = [] }: StoredResource): Properties {
  return outputsOf(state, Object.fromEntries(secretInputs.map((key) => [key, secret(inputs[key] ?? null)])));
}
