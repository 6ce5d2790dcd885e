import type * as pulumi from "@pulumi/pulumi";
import { Agent, Ai, Gateway, InvalidTreeError } from "../components";
import { propertyErrors } from "./errors";
import { outputsOf } from "./schema";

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
  try {
    const component = new Component(name, inputs, options);
    return { urn: component.urn, state: outputsOf(component, type) };
  } catch (error) {
    throw error instanceof InvalidTreeError ? propertyErrors(error, inputs) : error;
  }
}
