import type { Properties } from "../store";

// The markers of Pulumi's wire format. They are spelled out because the SDK's module that has them is slow to load.
export const SIGNATURE = "4dabf18193072939515e22adb298388d";
export const ASSET = "c44067f5952c0a294b673a41bacd8c17";
export const ARCHIVE = "0def7320c3a5731c473e5ecbe6d01bc7";
export const UNKNOWN = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";
const SECRET = "1b47061264138c4ac30d75fd1eb44270";

export function isObject(value: unknown): value is Properties {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function mapValues(object: Properties, change: (value: unknown, key: string) => unknown): Properties {
  // A copy keeps the object's shape, which is far quicker than building one from entries.
  const changed = { ...object };
  for (const key of Object.keys(changed)) changed[key] = change(changed[key], key);
  return changed;
}

export function filterValues(object: Properties, keep: (value: unknown, key: string) => boolean): Properties {
  return Object.fromEntries(Object.entries(object).filter(([key, value]) => keep(value, key)));
}

export function secret(value: unknown): Properties {
  return { [SIGNATURE]: SECRET, value };
}

const isSecret = (value: unknown): value is { value: unknown } => isObject(value) && value[SIGNATURE] === SECRET;

export function holdsSecret(value: unknown): boolean {
  return isSecret(value) || (typeof value === "object" && value !== null && Object.values(value).some(holdsSecret));
}

const isSet = (value: unknown): boolean => value !== null && value !== undefined;

function revealValue(value: unknown): unknown {
  if (isSecret(value)) return revealValue(value.value);
  if (Array.isArray(value)) return value.map(revealValue);
  return isObject(value) ? reveal(value) : value;
}

/** Properties as AWS gets them: secrets in the clear, and nothing for a null. */
export function reveal(properties: Properties): Properties {
  const revealed = mapValues(properties, revealValue);
  return Object.values(revealed).every(isSet) ? revealed : filterValues(revealed, isSet);
}
