import type { Client } from "@grpc/grpc-js";
import * as pulumi from "@pulumi/pulumi";
import { Agent, Ai, Gateway, InvalidTreeError } from "../components";
import { claimName } from "../components/claim-name";
import { spreadCollections } from "./collections";
import { propertyErrors } from "./errors";
import { untilRegistered } from "./registration";
import { catchingRejections } from "./rejections";
import { outputsOf, schema } from "./schema";

type Component = new (name: string, args: pulumi.Inputs, opts: pulumi.ComponentResourceOptions) => pulumi.Resource;

const COMPONENTS: Record<string, Component> = {
  "agentcore:index:Ai": Ai,
  "agentcore:index:Gateway": Gateway,
  "agentcore:index:Agent": Agent,
};

/** Each request has a client of its own for the monitor, so a run of the program is known by that monitor's address. */
const runs = new Map<string, object>();

function currentRun(): object {
  const address = (pulumi.runtime.getMonitor() as unknown as Client).getChannel().getTarget();
  const run = runs.get(address) ?? {};
  runs.set(address, run);
  return run;
}

export async function construct(
  name: string,
  type: string,
  inputs: pulumi.Inputs,
  options: pulumi.ComponentResourceOptions,
): Promise<pulumi.provider.ConstructResult> {
  const Component = COMPONENTS[type];
  if (!Component) throw new Error(`there is no component ${type}. Use one of ${Object.keys(COMPONENTS).join(", ")}.`);
  const args = await spreadCollections(inputs, { properties: schema.resources[type]?.inputProperties });
  try {
    claimName(type, name, currentRun());
    const create = (): pulumi.Resource => new Component(name, args as pulumi.Inputs, options);
    const component = await catchingRejections(() => untilRegistered(create));
    return { urn: component.urn, state: outputsOf(component, type) };
  } catch (error) {
    throw error instanceof InvalidTreeError ? propertyErrors(error, inputs) : error;
  }
}
