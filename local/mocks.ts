import type { runtime } from "@pulumi/pulumi";
import { getConfig } from "@pulumi/pulumi/runtime/config";
import { type LocalCloud, notFound } from "./cloud";
import { CloudError } from "./resources/errors";
import type { Properties, StoredResource } from "./store";
import { outputsOf, recalledOutputs } from "./values/outputs";
import { ARCHIVE, ASSET, isObject, mapValues, reveal, SIGNATURE } from "./values/wire";

export interface ResourceDescription {
  type: string;
  name: string;
  inputs: Properties;
}

const MASK = "[secret]";
const DISCOVERY_PATH = "/.well-known/openid-configuration";

/** Mocks are handed the SDK's asset objects, whose fields are promises, instead of the wire format. */
async function toWire(value: unknown): Promise<unknown> {
  if (!isObject(value) || !(value.__pulumiAsset || value.__pulumiArchive)) return value;
  const [path, text, uri, assets] = await Promise.all([value.path, value.text, value.uri, value.assets]);
  const signature = value.__pulumiAsset ? ASSET : ARCHIVE;
  return { [SIGNATURE]: signature, path, text, uri, assets: isObject(assets) ? await allToWire(assets) : undefined };
}

async function allToWire(properties: Properties): Promise<Properties> {
  const wire = { ...properties };
  for (const [key, value] of Object.entries(properties)) {
    if (!isObject(value)) continue;
    wire[key] = SIGNATURE in value ? { ...value, value: await toWire(value.value) } : await toWire(value);
  }
  return wire;
}

/** The local cloud behind `pulumi.runtime.setMocks`: the same rules as under the engine, for a first deployment. */
export function mocksFor(cloud: LocalCloud): runtime.Mocks {
  const providerRegions = new Map<string, string | undefined>();
  // A provider is referred to as `<urn>::<id>`.
  const regionOf = (token: string, provider = ""): string | undefined =>
    providerRegions.get(provider.split("::").at(-1) ?? "") ?? getConfig(`${token.split(":")[0]}:region`);

  return {
    call: ({ token, inputs, provider }) => cloud.invoke(token, inputs, regionOf(token, provider)),

    async newResource({ type, name, inputs, provider, custom, id }) {
      if (!custom) return { id: undefined, state: {} };
      if (type.startsWith("pulumi:providers:")) {
        const providerId = `provider-${providerRegions.size}`;
        providerRegions.set(providerId, reveal(inputs).region as string | undefined);
        return { id: providerId, state: inputs };
      }
      if (id) return { id, state: recalledOutputs(cloud.store.get(type, id) ?? notFound(type, id)) };
      try {
        const created = cloud.create({ type, name, inputs: await allToWire(inputs), region: regionOf(type, provider) });
        return { id: created.id, state: outputsOf(created.state, inputs) };
      } catch (error) {
        throw error instanceof CloudError ? new CloudError(`creating ${name} (${type}): ${error.message}`) : error;
      }
    },
  };
}

/** Hides every text and number in a value but keeps its shape and types, so that it still passes for what the schema asks. */
function mask(value: unknown, key?: string): unknown {
  if (Array.isArray(value)) return value.map((item) => mask(item));
  if (isObject(value)) return mapValues(value, mask);
  if (key === SIGNATURE || typeof value === "boolean") return value;
  if (typeof value === "number") return 0;
  return key === "discoveryUrl" ? `https://${MASK}${DISCOVERY_PATH}` : MASK;
}

function describe({ type, name, inputs, secretInputs = [] }: StoredResource): ResourceDescription {
  return { type, name, inputs: mapValues(inputs, (value, key) => (secretInputs.includes(key) ? mask(value) : value)) };
}

/** Every resource as the cloud received it, in a stable order. An input that holds a secret is masked as a whole. */
export function describeResources(cloud: LocalCloud): ResourceDescription[] {
  const compare = (a: string, b: string): number => Number(a > b) - Number(a < b);
  return cloud.store
    .all()
    .map(describe)
    .sort((a, b) => compare(a.type, b.type) || compare(a.name, b.name));
}
