/** A deployment's variables and secrets, by name. An empty value counts as absent. */
export type Settings = Readonly<Record<string, string | undefined>>;

/** Ways to meet one need, in order of preference. Each is a group of settings that must all be there. */
export type Need = readonly (readonly string[])[];

/** Variables through which a deployment tells the shipped code about its resources. */
export const DEPLOYMENT_VARIABLES = {
  tools: "TOOLS",
  secretArn: "AGENTCORE_SECRET_ARN",
  secretVersion: "AGENTCORE_SECRET_VERSION",
  filesBucket: "AGENTCORE_FILES_BUCKET",
} as const;

export const isBytePlus = (settings: Settings): boolean => settings.CLOUD_PROVIDER?.toLowerCase() === "byteplus";

/** Whether a setting's name says that it holds a credential. */
export const isCredential = (name: string): boolean => /_(API|ACCESS|SECRET)_KEY$/.test(name);

/** For services that only Volcengine has, which must not get BytePlus's keys. */
export const VOLCENGINE_KEYS: Need = [["VOLCENGINE_ACCESS_KEY", "VOLCENGINE_SECRET_KEY"]];

export const SEARCH_KEYS: Need = [["TOOL_WEB_SEARCH_ACCESS_KEY", "TOOL_WEB_SEARCH_SECRET_KEY"], ...VOLCENGINE_KEYS];

export const accessKeys = (settings: Settings): Need =>
  isBytePlus(settings) ? [["BYTEPLUS_ACCESS_KEY", "BYTEPLUS_SECRET_KEY"], ...VOLCENGINE_KEYS] : VOLCENGINE_KEYS;

export const anyOf = (...names: string[]): Need => names.map((name) => [name]);

/** An API key, or the access keys with which one can be looked up. */
export const apiKey = (lookUpKeys: Need, ...names: string[]): Need => [...anyOf(...names), ...lookUpKeys];

/** The values of the first group that is complete. */
export function valuesFor(need: Need, settings: Settings): string[] | undefined {
  return need.map((group) => group.map((name) => settings[name] ?? "")).find((values) => values.every(Boolean));
}

export const describeNeed = (need: Need): string => need.map((group) => group.join(" + ")).join(" or ");
