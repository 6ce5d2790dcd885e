import * as pulumi from "@pulumi/pulumi";
import type { Tree } from "../tree";
import { type Attribute, type Generated, type Lookup, type Request, parseSecureValue } from "../tree/file/lookups";
import type { Site } from "../tree/site";
import type { Ai } from "./ai";
import type { NamedResource } from "./children";
import type { Context } from "./context";
import { faultAt } from "./fault";
import { UNKNOWN, inputs } from "./inputs";

type Attributes = Partial<Record<Attribute, pulumi.Output<string>>>;

/** Answers what a tree file asked of its deployment. Call it once the component has all of its parts. */
export function supplyLookups({ service }: Tree, ai: Ai, context: Context): void {
  for (const lookup of service?.lookups ?? []) lookup.supply(answer(lookup, ai, context));
}

function answer({ request, site }: Lookup, ai: Ai, context: Context): unknown {
  switch (request.kind) {
    case "scope":
      return context.scope[request.part];
    case "secret":
      return pulumi.secret(inputs(request.value));
    case "parameter":
      return pulumi.secret(readParameter(request, site as Site, ai));
    case "resource":
      return (
        attributesOf(request, ai)?.[request.attribute] ??
        Promise.reject(faultAt(site as Site, "names something that this tree does not create. Give it in references."))
      );
  }
}

async function readParameter(request: Request & { kind: "parameter" }, site: Site, parent: Ai): Promise<unknown> {
  const { getParameter } = await import("@pulumi/aws/ssm/getParameter.js");
  const { name, region, raw, decrypt } = request;
  try {
    const { type, value } = await getParameter({ name, region, withDecryption: decrypt }, { parent });
    if (type === undefined) return UNKNOWN;
    if (raw || type === "String") return value;
    return type === "StringList" ? value?.split(",") : parseSecureValue(value ?? "");
  } catch (error) {
    const { message } = error as Error;
    if (/ParameterNotFound|couldn't find resource/.test(message)) return undefined;
    throw faultAt(site, `cannot read the SSM parameter ${name}: ${message}`);
  }
}

const ofRole = (role: NamedResource | undefined): Attributes => ({ arn: role?.arn, name: role?.name });

function attributesOf({ section, key, part }: Generated, ai: Ai): Attributes | undefined {
  const [gateway, agent] = [ai.gateways[key], ai.agents[key]];
  switch (part?.kind) {
    case "role":
      return ofRole(ai[section][key]?.role);
    case "memory":
      return { arn: agent?.memory?.arn, id: agent?.memory?.memoryId };
    case "memoryRole":
      return ofRole(agent?.memory?.role);
    case "target":
      return { id: gateway?.targets[part.key]?.targetId };
    case "endpoint":
      return { arn: agent?.endpoints[part.key]?.agentRuntimeEndpointArn };
  }
  const ids = {
    functions: undefined,
    gateways: gateway?.gatewayId,
    agents: agent?.runtimeId,
    memory: ai.memory[key]?.memoryId,
    browsers: ai.browsers[key]?.browserId,
    codeInterpreters: ai.codeInterpreters[key]?.codeInterpreterId,
  };
  return { arn: ai[section][key]?.arn, id: ids[section], name: ai.functions[key]?.name, url: gateway?.url };
}
