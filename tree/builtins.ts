import {
  BUILTINS,
  type Builtin,
  DEPLOYMENT_VARIABLES,
  findBuiltin,
  isCredential,
  missingSettings,
  splitNames,
} from "../runtime/catalogue";
import type { Environment } from "./environment";
import { type Later, UNKNOWN_ENTRIES, gather } from "./later";
import type { Site } from "./site";
import { quote, suggest } from "./suggest";

/** What code that we ship runs with. */
export interface BuiltinSettings {
  environment: Environment;
  /** One JSON object. */
  secrets?: Later<string>;
}

/** The variables that tell shipped code its tools, its secret and its bucket. */
export const VARIABLES: typeof DEPLOYMENT_VARIABLES = DEPLOYMENT_VARIABLES;

const MAX_SECRET_BYTES = 65_536;

/** The tools that the names stand for, in the catalogue's order. An unknown name is reported and left out. */
export function readBuiltinNames(written: string | string[], site: Site): Builtin[] {
  const names = splitNames([written].flat().join());
  const choices = BUILTINS.map(({ name }) => name);
  for (const name of names.filter((name) => !findBuiltin(name))) {
    site.error(`${quote(name)} is not a built-in tool. ${suggest(name, choices)}`);
  }
  return BUILTINS.filter(({ name }) => names.includes(name));
}

/** Checks an entry's `environment` and `secrets`, and that its tools find what they need in them. */
export function readBuiltinSettings(
  tools: readonly Builtin[],
  written: { environment?: Environment; secrets?: Environment },
  site: Site,
): BuiltinSettings {
  const { environment = {}, secrets = {} } = written;
  checkNames(environment, secrets, site);
  const all = { ...environment, ...secrets };
  // Only the provider's value matters here. Of the others, it is enough to know that they are set.
  const present = Object.fromEntries(Object.entries(all).map(([name, value]) => [name, value && "set"]));
  const provider = site.whenKnown(all.CLOUD_PROVIDER ?? "", (known, knownSite) => {
    for (const tool of tools) {
      const missing = missingSettings(tool, { ...present, CLOUD_PROVIDER: known }).join(", and ");
      if (missing && !all[UNKNOWN_ENTRIES])
        knownSite.error(`${tool.name} needs ${missing}. Put keys in secrets and the rest in environment.`);
    }
    return known;
  });
  const checked = (settings: Environment): Environment =>
    settings.CLOUD_PROVIDER ? { ...settings, CLOUD_PROVIDER: provider } : settings;
  return { environment: checked(environment), secrets: secretText(checked(secrets), site.at("secrets")) };
}

function checkNames(environment: Environment, secrets: Environment, site: Site): void {
  for (const [key, settings] of Object.entries({ environment, secrets })) {
    for (const name of Object.values(VARIABLES).filter((name) => Object.hasOwn(settings, name))) {
      site.at(key, name).error("is set for you, from this entry's other keys. Remove it.");
    }
  }
  for (const name of Object.keys(environment)) {
    const here = site.at("environment", name);
    if (Object.hasOwn(secrets, name)) here.error("is in secrets too. Remove one of the two.");
    else if (isCredential(name))
      here.warn("is a key, and anyone who may view the settings sees it. Move it to secrets.");
  }
}

function secretText(secrets: Environment, site: Site): Later<string> | undefined {
  if (Object.keys(secrets).length === 0) return undefined;
  return site.whenKnown(gather(secrets), (known, knownSite) => {
    const text = JSON.stringify(known, Object.keys(known).sort());
    if (Buffer.byteLength(text) > MAX_SECRET_BYTES)
      knownSite.error("holds more than the 64 KB that AWS takes. Remove some.");
    return text;
  });
}
