import type {
  CustomStrategy,
  CustomStrategyConfiguration,
  EpisodicOverride,
  EpisodicStrategy,
  MemorySettings,
  MemoryStep,
  MemoryStrategy,
  MemoryTrigger,
  Reflections,
  SelfManagedMemory,
} from "../generated/types";
import { type Later, gather } from "../later";
import type { Site } from "../site";
import { quote } from "../suggest";

const TYPES = {
  semanticMemoryStrategy: "SEMANTIC",
  summaryMemoryStrategy: "SUMMARIZATION",
  userPreferenceMemoryStrategy: "USER_PREFERENCE",
  episodicMemoryStrategy: "EPISODIC",
  customMemoryStrategy: "CUSTOM",
};

const CUSTOM_TYPES = {
  semanticOverride: "SEMANTIC_OVERRIDE",
  summaryOverride: "SUMMARY_OVERRIDE",
  userPreferenceOverride: "USER_PREFERENCE_OVERRIDE",
  episodicOverride: "EPISODIC_OVERRIDE",
  selfManagedConfiguration: "SELF_MANAGED",
};

const OF_ACTOR = "/strategies/{memoryStrategyId}/actors/{actorId}/";
const OF_SESSION = `${OF_ACTOR}sessions/{sessionId}/`;

type Templates = { namespaceTemplates: Later<string>[] };

export interface CustomSpec {
  type: string;
  extraction?: MemoryStep;
  consolidation?: MemoryStep;
  reflection?: MemoryStep & Templates;
  selfManagedConfiguration?: Omit<SelfManagedMemory, "triggerConditions"> & { triggerConditions?: MemoryTrigger };
}

/** A strategy in the terms of AWS's API. */
export interface StrategySpec extends Partial<Templates> {
  name: string;
  type: string;
  description?: Later<string>;
  reflectionConfiguration?: Templates;
  configuration?: CustomSpec;
}

export function readStrategies(written: NonNullable<MemorySettings["strategies"]>, site: Site): StrategySpec[] {
  const strategies: StrategySpec[] = [];
  for (const [index, item] of written.entries()) {
    const strategy = readStrategy(typeof item === "string" ? { [`${item}MemoryStrategy`]: {} } : item, site.at(index));
    if (!strategy) continue;
    if (strategy.type !== "CUSTOM" && strategies.some(({ type }) => type === strategy.type)) {
      site.at(index).error(`is a second ${strategy.type} strategy; AWS takes one. Remove it, or make it a custom one.`);
    } else if (strategies.some(({ name }) => name === strategy.name)) {
      site.at(index).error(`has the name ${quote(strategy.name)}, as an earlier strategy does. Give it another.`);
    }
    strategies.push(strategy);
  }
  return strategies;
}

function onlyKey<Key extends string>(written: object, keys: Record<Key, string>, site: Site): Key | undefined {
  const [key, ...others] = Object.keys(written) as Key[];
  return key && others.length === 0 ? key : site.error(`needs exactly one of ${Object.keys(keys).join(", ")}.`);
}

function readStrategy(written: MemoryStrategy, itemSite: Site): StrategySpec | undefined {
  const key = onlyKey(written, TYPES, itemSite);
  if (!key) return undefined;
  const site = itemSite.at(key);
  const settings: EpisodicStrategy & Partial<CustomStrategy> = written[key] ?? {};
  const customKey = settings.configuration && onlyKey(settings.configuration, CUSTOM_TYPES, site.at("configuration"));
  const { name = key.replace("MemoryStrategy", ""), description } = settings;
  const common = { name, description, type: TYPES[key] };
  const given = namespaceOf(settings, site);
  if (customKey === "selfManagedConfiguration") {
    if (given) site.warn("is self-managed, so your pipeline picks the namespaces. Remove them here.");
    return { ...common, configuration: selfManaged(settings.configuration) };
  }

  const kind = customKey ?? key;
  if (kind.startsWith("summary") && typeof given === "string" && !given.includes("{sessionId}")) {
    site.warn(
      "keeps a summary of each session, and AWS is reported to refuse a namespace without {sessionId}. Add it.",
    );
  }
  const namespace = given ?? (/^(summary|episodic)/.test(kind) ? OF_SESSION : OF_ACTOR);
  const strategy = { ...common, namespaceTemplates: [namespace] };
  const reflections = (reflection: Reflections, reflectionSite: Site): Templates =>
    readReflections(namespaceOf(reflection, reflectionSite) ?? given ?? OF_ACTOR, namespace, reflectionSite);
  if (key === "episodicMemoryStrategy") {
    const reflectionSite = site.at("reflectionConfiguration");
    return {
      ...strategy,
      reflectionConfiguration: reflections(settings.reflectionConfiguration ?? {}, reflectionSite),
    };
  }
  if (!customKey) return strategy;
  const { reflection, ...steps }: Partial<EpisodicOverride> = settings.configuration?.[customKey] ?? {};
  const configuration: CustomSpec = { type: CUSTOM_TYPES[customKey], ...steps };
  if (reflection) {
    const { appendToPrompt, modelId } = reflection;
    const templates = reflections(reflection, site.at("configuration", customKey, "reflection"));
    configuration.reflection = { appendToPrompt, modelId, ...templates };
  }
  return { ...strategy, configuration };
}

function namespaceOf({ namespaces, namespaceTemplates }: Reflections, site: Site): Later<string> | undefined {
  if (namespaces && namespaceTemplates) site.error("has both namespaces and namespaceTemplates. Remove one.");
  return (namespaces ?? namespaceTemplates)?.[0];
}

function readReflections(namespace: Later<string>, ofEpisodes: Later<string>, site: Site): Templates {
  const both = gather({ namespace, ofEpisodes });
  const checked = site.whenKnown(both, (known, knownSite) => {
    if (!`${known.ofEpisodes}/`.startsWith(known.namespace)) {
      knownSite.warn(`AWS is reported to need the episodes' namespace, ${known.ofEpisodes}, or the start of it.`);
    }
    return known.namespace;
  });
  return { namespaceTemplates: [checked] };
}

function selfManaged(written: CustomStrategyConfiguration | undefined): CustomSpec {
  const pipeline = written?.selfManagedConfiguration;
  return {
    type: CUSTOM_TYPES.selfManagedConfiguration,
    selfManagedConfiguration: pipeline && {
      ...pipeline,
      triggerConditions: pipeline.triggerConditions && Object.assign({}, ...pipeline.triggerConditions),
    },
  };
}
