import { AgentcoreGateway } from "@pulumi/aws/bedrock/agentcoreGateway";
import * as pulumi from "@pulumi/pulumi";
import { readGatewayTree } from "../../tree";
import type { GatewaySpec } from "../../tree/gateways";
import { authorizerConfiguration } from "../authorizer";
import type { NamedResource, TargetResource } from "../children";
import type { Context } from "../context";
import { type Credential, credentialOf } from "../credentials";
import type { GatewayArgs } from "../generated/args";
import { agentCoreTrust, createRole } from "../iam/role";
import { allow } from "../iam/statements";
import { inputs, unlessEmpty } from "../inputs";
import { keyArnOf } from "../kms";
import { warnOfNewUrl } from "../new-url";
import { Part } from "../part";
import { createTargets, planTarget } from "../targets";
import { deliverTelemetry } from "../telemetry";
import type * as access from "./access";
import { admissionOf, guardDepartures, targetNamesOf } from "./departures";
import { planInterceptor } from "./interceptors";
import { gatewayArnPattern, gatewayName, gatewayOwner } from "./name";
import type * as rateLimits from "./rate-limits";

const TYPE = "agentcore:index:Gateway";

/** The service calls KMS directly as the role, so the usual `kms:ViaService` condition would refuse it. */
const KEY_ACTIONS = [
  "kms:CreateGrant",
  "kms:Decrypt",
  "kms:DescribeKey",
  "kms:Encrypt",
  "kms:GenerateDataKey*",
  "kms:ReEncrypt*",
];

/** One MCP endpoint with its tools, role and permissions. */
export class Gateway extends pulumi.ComponentResource {
  /** The MCP endpoint, which speaks Streamable HTTP. */
  readonly url: pulumi.Output<string>;
  readonly arn: pulumi.Output<string>;
  readonly gatewayId: pulumi.Output<string>;
  readonly roleArn: pulumi.Output<string>;
  /** The `aws.bedrock.AgentcoreGateway`. */
  readonly resource: pulumi.CustomResource;
  /** Its role, unless an existing one was given. */
  readonly role?: NamedResource;
  /** The `aws.bedrock.AgentcorePolicyEngine`, if it has `policies`. */
  readonly policyEngine?: pulumi.CustomResource;
  /** Where its logs go, if it has `logs`. */
  readonly logGroup?: NamedResource;
  /** Its targets, by tool key. */
  readonly targets: Record<string, TargetResource>;
  /** Its `credentials`, by key. In an `Ai` these belong to the whole tree, and this is empty. */
  readonly credentials: Record<string, Credential>;

  constructor(name: string, args: GatewayArgs, opts?: pulumi.ComponentResourceOptions);
  /** @internal */
  constructor(name: string, part: Part<GatewaySpec>, opts: pulumi.ComponentResourceOptions);
  constructor(name: string, args: GatewayArgs | Part<GatewaySpec>, opts?: pulumi.ComponentResourceOptions) {
    const { spec, ownerFor } =
      args instanceof Part
        ? args
        : Part.alone(TYPE, name, readGatewayTree(args, process.cwd()), (tree) => tree.gateways);
    // What is given to `super` is stored in the state, and the other arguments may hold secrets as plain strings.
    super(
      TYPE,
      name,
      admissionOf(spec),
      pulumi.mergeOptions(opts, guardDepartures(`${TYPE}:${name}:departures`, spec)),
    );
    const owner = ownerFor(this);

    const planned = spec.tools.map((tool) => planTarget(tool, owner, spec));
    const keyArn = spec.kmsKey && keyArnOf(spec.kmsKey, owner.context);
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- Few gateways need it.
    const engine = spec.access && (require("./access") as typeof access).createEngine(owner, spec, spec.access, keyArn);
    const interceptors = spec.interceptors.map((interceptor) => planInterceptor(interceptor, owner));
    const grants = [
      ...(keyArn ? [allow(KEY_ACTIONS, [keyArn])] : []),
      ...(engine?.grants ?? []),
      ...interceptors.map(({ grant }) => grant),
      ...planned.flatMap((target) => target.grants),
    ];
    const role = createRole(owner, spec.role, agentCoreTrust(gatewayArnPattern(spec, owner)), grants);
    const ready = Promise.all([role.policies, ...interceptors.map(({ permit }) => permit(role.arn))]);
    const { type: protocolType, ...mcp } = spec.protocol;
    const gateway = new AgentcoreGateway(
      owner.name,
      {
        name: gatewayName(spec, owner),
        description: inputs(spec.description),
        roleArn: role.arn,
        authorizerType: spec.authorizer.type,
        authorizerConfiguration: authorizerConfiguration(spec.authorizer),
        protocolType,
        protocolConfiguration: { mcp: inputs(mcp) },
        policyEngineConfiguration: engine?.configuration,
        interceptorConfigurations: unlessEmpty(interceptors.map(({ configuration }) => configuration)),
        kmsKeyArn: inputs(keyArn),
        exceptionLevel: inputs(spec.exceptionLevel),
        tags: inputs(spec.tags),
      },
      owner.options({ dependsOn: ready.then((all) => all.flat()), replaceOnChanges: ["name"] }),
    );
    void warnOfNewUrl("gateway", gateway, role);

    this.url = gateway.gatewayUrl;
    this.arn = gateway.gatewayArn;
    this.gatewayId = gateway.gatewayId;
    this.roleArn = role.arn;
    this.resource = gateway;
    this.role = role.resource;
    this.policyEngine = engine?.resource;
    this.logGroup = deliverTelemetry(owner, spec, gateway.gatewayArn);
    this.credentials = args instanceof Part ? {} : owner.context.byKey(owner.context.tree.credentials, credentialOf);
    this.targets = createTargets(planned, gateway.gatewayId, role);
    const targets = Object.values(this.targets);
    engine?.createPolicies(this.arn, targets);
    if (spec.rateLimits.length > 0) {
      // eslint-disable-next-line @typescript-eslint/no-require-imports -- Few gateways need it.
      (require("./rate-limits") as typeof rateLimits).createRateLimits(owner, spec.rateLimits, this.gatewayId, targets);
    }
    this.registerOutputs({
      url: this.url,
      arn: this.arn,
      gatewayId: this.gatewayId,
      roleArn: this.roleArn,
      targetNames: targetNamesOf(spec),
    });
  }
}

/** @internal The component for an entry of `gateways`, created on first use. */
export function gatewayOf(spec: GatewaySpec, context: Context): Gateway {
  return context.once(spec, () => {
    const owner = gatewayOwner(spec, context);
    return new Gateway(owner.name, Part.of(spec, owner), { parent: owner.parent });
  });
}
