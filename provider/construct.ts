import type * as pulumi from "@pulumi/pulumi";
import { Agent, Ai, Gateway, InvalidTreeError } from "../components";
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
    const create = (): pulumi.Resource => new Component(name, args as pulumi.Inputs, options);
    const component = await catchingRejections(() => untilRegistered(create));
    return { urn: component.urn, state: outputsOf(component, type) };
  } catch (error) {
    throw error instanceof InvalidTreeError ? propertyErrors(error, inputs) : error;
  }
}
