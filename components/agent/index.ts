import { AgentcoreAgentRuntime } from "@pulumi/aws/bedrock/agentcoreAgentRuntime";
import { AgentcoreAgentRuntimeEndpoint } from "@pulumi/aws/bedrock/agentcoreAgentRuntimeEndpoint";
import * as pulumi from "@pulumi/pulumi";
import { readAgentTree } from "../../tree";
import type { AgentSpec } from "../../tree/agents";
import { MAX_ENVIRONMENT_BYTES } from "../../tree/agents/variables";
import { type Environment, limitEnvironment } from "../../tree/environment";
import { authorizerConfiguration } from "../authorizer";
import type { EndpointResource, Memory, NamedResource } from "../children";
import type { Context, Owner } from "../context";
import type { AgentArgs } from "../generated/args";
import { agentCoreTrust, createRole } from "../iam/role";
import { inputs, peek, unlessEmpty } from "../inputs";
import { memoryOf } from "../memory";
import { modelGrants } from "../models";
import { warnOfNewUrl } from "../new-url";
import { Part } from "../part";
import { agentCoreArn, parseArn } from "../scope";
import { deliverTelemetry } from "../telemetry";
import { createArtifact } from "./artifact";
import { baseGrants } from "./grants";
import { linksOf } from "./links";
import { agentOwner, runtimeNameOf } from "./name";
import type * as retention from "./retention";

const TYPE = "agentcore:index:Agent";

/** One agent on AgentCore Runtime, with its code and role. */
export class Agent extends pulumi.ComponentResource {
  /** Where to POST an invocation. */
  readonly url: pulumi.Output<string>;
  readonly arn: pulumi.Output<string>;
  readonly runtimeId: pulumi.Output<string>;
  readonly roleArn: pulumi.Output<string>;
  /** The `aws.bedrock.AgentcoreAgentRuntime`. */
  readonly resource: pulumi.CustomResource;
  /** Its role, unless an existing one was given. */
  readonly role?: NamedResource;
  /** Its named endpoints, by name. */
  readonly endpoints: Record<string, EndpointResource>;
  /** Its memory, if it has one. */
  readonly memory?: Memory;

  constructor(name: string, args: AgentArgs, opts?: pulumi.ComponentResourceOptions);
  /** @internal */
  constructor(name: string, part: Part<AgentSpec>, opts: pulumi.ComponentResourceOptions);
  constructor(name: string, args: AgentArgs | Part<AgentSpec>, opts?: pulumi.ComponentResourceOptions) {
    const { spec, ownerFor } =
      args instanceof Part ? args : Part.alone(TYPE, name, readAgentTree(args, process.cwd()), (tree) => tree.agents);
    super(TYPE, name, {}, opts);
    const owner = ownerFor(this);

    const runtimeName = runtimeNameOf(owner);
    const artifact = createArtifact(owner, spec);
    const links = linksOf(spec, owner.context);
    const environment: Environment = Object.assign(
      {},
      spec.environment,
      artifact.environment,
      ...links.map((link) => link.environment),
    );
    const grants = [
      ...baseGrants(runtimeName),
      ...modelGrants(spec.models, owner.context),
      ...artifact.grants,
      ...links.flatMap((link) => link.grants),
    ];
    // The name ends in a hash, so no other runtime's name starts with it.
    const role = createRole(owner, spec.role, agentCoreTrust(agentCoreArn(`runtime/${runtimeName}*`)), grants);
    // The check is awaited beside the variables, so that one unknown or secret value does not hide the others.
    const sizeChecked = inputs(limitEnvironment(environment, MAX_ENVIRONMENT_BYTES, spec.site.at("environment")));
    const runtime = new AgentcoreAgentRuntime(
      owner.name,
      {
        agentRuntimeName: runtimeName,
        description: inputs(spec.description),
        roleArn: role.arn,
        agentRuntimeArtifact: artifact.configuration,
        authorizerConfiguration: authorizerConfiguration(spec.authorizer),
        networkConfiguration: { networkMode: spec.network.mode, networkModeConfig: inputs(spec.network.vpc) },
        protocolConfiguration: { serverProtocol: inputs(spec.protocol) },
        lifecycleConfigurations: [inputs(spec.lifecycle)],
        requestHeaderConfiguration: spec.requestHeaders && { requestHeaderAllowlists: inputs(spec.requestHeaders) },
        environmentVariables: inputs(unlessEmpty(environment)),
        tags: inputs(spec.tags),
      },
      owner.options({
        dependsOn: peek(pulumi.output(sizeChecked)).then(() => role.policies),
        // A change between a zip and an image replaces it, under the same name.
        deleteBeforeReplace: true,
      }),
    );
    void warnOfNewUrl("agent", runtime, role);
    deliverTelemetry(owner, spec, runtime.agentRuntimeArn);
    if (spec.telemetry.logs?.retentionInDays ?? spec.telemetry.logs?.kmsKey) {
      // eslint-disable-next-line @typescript-eslint/no-require-imports -- Few agents set it.
      (require("./retention") as typeof retention).setLogRetention(owner, spec, runtimeName, runtime.agentRuntimeId);
    }

    this.url = runtime.agentRuntimeArn.apply(invocationUrl);
    this.arn = runtime.agentRuntimeArn;
    this.runtimeId = runtime.agentRuntimeId;
    this.roleArn = role.arn;
    this.resource = runtime;
    this.role = role.resource;
    this.endpoints = createEndpoints(owner, spec, runtime);
    this.memory = spec.memory && memoryOf(spec.memory, owner.context);
    this.registerOutputs({ url: this.url, arn: this.arn, runtimeId: this.runtimeId, roleArn: this.roleArn });
  }
}

/** @internal The component for an entry of `agents`, created on first use. */
export function agentOf(spec: AgentSpec, context: Context): Agent {
  return context.once(spec, () => {
    const owner = agentOwner(spec.key, context);
    return new Agent(owner.name, Part.of(spec, owner), { parent: owner.parent });
  });
}

function createEndpoints(owner: Owner, spec: AgentSpec, runtime: AgentcoreAgentRuntime): Agent["endpoints"] {
  const entries = spec.endpoints.map(({ name, version, description }) => {
    const args = {
      name,
      description: inputs(description),
      agentRuntimeId: runtime.agentRuntimeId,
      // AWS never moves a named endpoint by itself.
      agentRuntimeVersion: inputs(version) ?? runtime.agentRuntimeVersion,
      tags: inputs(spec.tags),
    };
    return [name, new AgentcoreAgentRuntimeEndpoint(`${owner.name}.${name}`, args, owner.options())];
  });
  return Object.fromEntries(entries);
}

function invocationUrl(arn: string): string {
  const { partition, region } = parseArn(arn);
  const domain = partition === "aws-cn" ? "amazonaws.com.cn" : "amazonaws.com";
  return `https://bedrock-agentcore.${region}.${domain}/runtimes/${encodeURIComponent(arn)}/invocations`;
}
