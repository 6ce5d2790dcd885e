import path from "node:path";
import { FaultInjector, type Faults } from "./faults";
import { type Change, Journal } from "./journal";
import { rulesFor } from "./resources";
import { placeIn } from "./resources/arns";
import { CloudError, invalid, refuse } from "./resources/errors";
import { callFunction } from "./resources/functions";
import { automaticName, checkInputs } from "./resources/inputs";
import type { Context, Rules } from "./resources/rules";
import { type Place, type Properties, Store, type StoredResource } from "./store";
import { Assets, isAsset } from "./values/assets";
import { sha256 } from "./values/hash";
import { filterValues, holdsSecret, mapValues, reveal, UNKNOWN } from "./values/wire";

export interface CloudOptions {
  /** Where to keep the cloud between runs. Without it, the cloud lives in memory. */
  file?: string;
  /** Where a provider that names no region deploys. Default: `us-east-1` of account 123456789012. */
  place?: Partial<Place>;
  faults?: Faults;
  /** The folder that the program's relative asset paths start from. Default: the working directory. */
  programDirectory?: string;
}

/** A resource as a program declares it. */
export interface Declaration {
  type: string;
  /** The logical name. */
  name: string;
  /** In Pulumi's wire format, so possibly with secrets, assets and unknown values. */
  inputs: Properties;
  /** The region of the resource's provider. */
  region?: string;
}

/** The control plane: it creates, updates and deletes resources, and refuses what AWS would refuse. */
export class LocalCloud {
  readonly store: Store;
  private readonly deleted = new Set<string>();
  private readonly identities = new Set<string>();
  private readonly journal?: Journal;
  private readonly assets: Assets;
  private readonly faults: FaultInjector;

  static open(options: CloudOptions = {}): LocalCloud {
    return new LocalCloud(options);
  }

  private constructor({ file, place, faults = {}, programDirectory = "." }: CloudOptions) {
    this.store = new Store(placeIn(place?.region ?? "us-east-1", place?.account ?? "123456789012"));
    this.journal = file === undefined ? undefined : new Journal(path.resolve(file));
    this.assets = new Assets(path.resolve(programDirectory), this.journal?.assetFolder);
    this.faults = new FaultInjector(faults);
    for (const change of this.journal?.read() ?? []) this.apply(change);
  }

  create(declaration: Declaration): StoredResource {
    const { type, name } = declaration;
    const { rules, context, inputs, given } = this.receive(declaration);
    const entropy = this.entropyFor(declaration, context);
    const named = { ...given, ...automaticName(rules, name, given, entropy) };
    requireValid(rules, named);
    const state = { ...this.deploy(named), ...rules.identify(named, { ...context, entropy, logicalName: name }) };
    // Names repeat across regions, but the store has one id for each resource of a type.
    const namesake = this.store.get(type, state.id)?.state;
    if (namesake && namesake.region !== named.region) state.id += `@${context.place.region}`;
    this.requireFreeName(rules, state);
    this.faults.beforeCreate(type, name, rules.iamRaces?.(state) ?? []);
    return this.save(declaration, inputs, { ...state, ...rules.derive?.(state, context) }, context);
  }

  update(id: string, declaration: Declaration): StoredResource {
    const { rules, context, inputs, given } = this.receive(declaration);
    const previous = this.store.get(declaration.type, id) ?? notFound(declaration.type, id);
    const state = { ...computedOf(previous), ...this.deploy(given) };
    requireValid(rules, { ...computedOf(previous), ...given });
    this.requireFreeName(rules, state, id);
    const revised = { ...state, ...rules.derive?.(state, context, previous.state) };
    return this.save(declaration, inputs, revised, context, previous.state);
  }

  /** The state that a create, or an update of `id`, would give, with what only AWS can tell marked as unknown. */
  preview(declaration: Declaration, id?: string): Properties {
    const { rules, context, given } = this.receive(declaration);
    const previous = id === undefined ? undefined : this.store.get(declaration.type, id);
    if (!previous) {
      const creation = { ...context, entropy: sha256(""), logicalName: declaration.name };
      const computed = { ...rules.identify(given, creation), ...rules.derive?.(given, context) };
      return { ...mapValues(computed, () => UNKNOWN), ...given };
    }
    const state = { ...computedOf(previous), ...given };
    const derived = rules.derive?.(state, context, previous.state) ?? {};
    return { ...state, ...mapValues(derived, (value, key) => (value === previous.state[key] ? value : UNKNOWN)) };
  }

  /** Deleting what is already gone succeeds, as it does in the real providers. */
  delete(type: string, id: string): void {
    const state = this.store.get(type, id)?.state;
    if (!state) return;
    const dependents = (rulesFor(type).dependents?.(state) ?? []).flatMap(({ type, property, value, refusal }) =>
      this.store.where(type, property, value ?? id).map((resource) => ({ resource, refusal })),
    );
    const obstacle = dependents.find(({ refusal }) => refusal);
    if (obstacle) throw new CloudError(`${obstacle.refusal} (still there: ${obstacle.resource.name})`);
    for (const { resource } of dependents) this.delete(resource.type, resource.id);
    const arn = (state.arn ?? state.credentialProviderArn) as string | undefined;
    this.commit({ remove: { type, id }, deleted: arn ? [arn] : [] });
  }

  /** Answers a provider function. Secrets in the result are marked as such. */
  invoke(token: string, args: Properties, region?: string): Properties {
    const revealed = reveal(args);
    return callFunction(token, revealed, this.contextIn((revealed.region as string | undefined) ?? region));
  }

  private contextIn(region = this.store.place.region): Context {
    return { store: this.store, deleted: this.deleted, place: placeIn(region, this.store.place.account) };
  }

  private receive(declaration: Declaration): { rules: Rules; context: Context; inputs: Properties; given: Properties } {
    const rules = rulesFor(declaration.type);
    const inputs = mapValues(reveal(declaration.inputs), (it) => (isAsset(it) ? this.assets.portable(it) : it));
    const context = this.contextIn((inputs.region as string | undefined) ?? declaration.region);
    const given = { ...rules.defaults, ...(!rules.global && { region: context.place.region }), ...inputs };
    return { rules, context, inputs, given };
  }

  private deploy(properties: Properties): Properties {
    return mapValues(properties, (value) => (isAsset(value) ? this.assets.keep(value) : value));
  }

  /** The same in every fresh cloud, so that plans can be compared, and new whenever the resource is made again. */
  private entropyFor({ type, name }: Declaration, { place }: Context): string {
    for (let attempt = 0; ; attempt++) {
      const entropy = sha256([type, name, place.region, attempt].join("\n")).slice(0, 40);
      if (!this.identities.has(entropy)) return entropy;
    }
  }

  private requireFreeName({ type, naming }: Rules, state: Properties, ownId?: string): void {
    if (!naming?.conflict) return;
    const { property, within, conflict } = naming;
    const scope = within ?? property;
    const taken = this.store
      .where(type, scope, state[scope] as string)
      .some(
        ({ id, state: other }) =>
          id !== ownId && other[property] === state[property] && (within || other.region === state.region),
      );
    if (taken) refuse(conflict, `${type.split(":").at(-1)} with name ${state[property]} already exists.`);
  }

  private save(
    declaration: Declaration,
    inputs: Properties,
    state: Properties,
    context: Context,
    previous?: Properties,
  ): StoredResource {
    const { type, name } = declaration;
    rulesFor(type).verify?.(state, context, previous);
    const secretInputs = Object.keys(filterValues(declaration.inputs, holdsSecret));
    const resource = { type, id: state.id as string, name, inputs, secretInputs, state };
    this.commit({ put: resource, identities: previous ? undefined : [this.entropyFor(declaration, context)] });
    return resource;
  }

  private commit(change: Change): void {
    this.apply(change);
    this.journal?.write(change, () => [
      { deleted: [...this.deleted], identities: [...this.identities] },
      ...this.store.all().map((put) => ({ put })),
    ]);
  }

  private apply({ put, remove, deleted = [], identities = [] }: Change): void {
    if (put) this.store.put(put);
    if (remove) this.store.remove(remove.type, remove.id);
    for (const arn of deleted) this.deleted.add(arn);
    for (const identity of identities) this.identities.add(identity);
  }
}

export function notFound(type: string, id: string): never {
  return refuse("ResourceNotFoundException", `The local cloud has no ${type} with the id ${id}.`);
}

function requireValid(rules: Rules, inputs: Properties): void {
  const violations = checkInputs(rules, inputs);
  if (violations.length > 0) invalid(violations.map(({ path, reason }) => `${path} ${reason}`).join("; "));
}

function computedOf({ state, inputs }: StoredResource): Properties {
  return filterValues(state, (_, key) => !(key in inputs));
}
