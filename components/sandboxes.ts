import { AgentcoreBrowser } from "@pulumi/aws/bedrock/agentcoreBrowser";
import { AgentcoreCodeInterpreter } from "@pulumi/aws/bedrock/agentcoreCodeInterpreter";
import type * as pulumi from "@pulumi/pulumi";
import { gather, whenKnown } from "../tree/later";
import type { BrowserSpec, CodeInterpreterSpec } from "../tree/sandboxes";
import type { Browser, CodeInterpreter } from "./children";
import type { Context, Owner } from "./context";
import { s3Arn } from "./iam/arns";
import { type ServiceRole, agentCoreTrust, createRole } from "./iam/role";
import { type Statement, allow } from "./iam/statements";
import { inputs } from "./inputs";
import { shortHash, underscored } from "./names";
import { type Scope, type ScopedArn, agentCoreArn } from "./scope";

export type SandboxKind = "browser" | "code-interpreter";

/** Leaves room for the hash of the settings. */
const stemOf = (owner: Owner): string => owner.physicalName(underscored(39));

/** Matches an entry's browser or interpreter under any settings, so that a grant outlasts a replacement. */
export function sandboxArnPattern(kind: SandboxKind, key: string, context: Context): ScopedArn {
  return agentCoreArn(`${kind}-custom/${stemOf(context.root.entry(kind, key))}_*`);
}

/** The browser of an entry of `browsers`, or of an agent, created on first use. */
export function browserOf(spec: BrowserSpec, context: Context): Browser {
  return context.once(spec, () => {
    const { recording, signing: browserSigning } = spec;
    const { owner, role, args } = prepare("browser", spec, context, recordingGrants(spec, context));
    const resource = new AgentcoreBrowser(
      owner.name,
      { ...args, ...inputs({ recording, browserSigning }) },
      owner.options({ dependsOn: role.policies }),
    );
    const { browserArn: arn, browserId } = resource;
    return { arn, browserId, roleArn: role.arn, resource, role: role.resource };
  });
}

/** The interpreter of an entry of `codeInterpreters`, or of an agent, created on first use. */
export function codeInterpreterOf(spec: CodeInterpreterSpec, context: Context): CodeInterpreter {
  return context.once(spec, () => {
    const { owner, role, args } = prepare("code-interpreter", spec, context, []);
    const resource = new AgentcoreCodeInterpreter(owner.name, args, owner.options({ dependsOn: role.policies }));
    const { codeInterpreterArn: arn, codeInterpreterId } = resource;
    return { arn, codeInterpreterId, roleArn: role.arn, resource, role: role.resource };
  });
}

type SharedArgs = ConstructorParameters<typeof AgentcoreCodeInterpreter>[1];

function prepare(
  kind: SandboxKind,
  spec: BrowserSpec,
  context: Context,
  grants: Statement[],
): { owner: Owner; role: ServiceRole; args: SharedArgs } {
  const { key, description, network, recording, signing } = spec;
  const owner = context.root.entry(kind, key);
  const role = createRole(owner, spec.role, agentCoreTrust(sandboxArnPattern(kind, key, context)), grants);
  // AWS can change none of these, and a replacement exists beside the old one for a while, so it needs another name.
  const fixed = gather([
    [description, "arn" in spec.role ? spec.role.arn : spec.role.name],
    [network.mode, network.vpc?.subnets, network.vpc?.securityGroups],
    [recording?.enabled, recording?.s3Location?.bucket, recording?.s3Location?.prefix, signing?.enabled],
  ]);
  const name: pulumi.Input<string> = inputs(whenKnown(fixed, (known) => `${stemOf(owner)}_${shortHash(known)}`));
  const args = {
    name,
    description: inputs(description),
    executionRoleArn: role.arn,
    networkConfiguration: { networkMode: network.mode, vpcConfig: inputs(network.vpc) },
    tags: inputs(spec.tags),
  };
  return { owner, role, args };
}

function recordingGrants({ recording }: BrowserSpec, context: Context): Statement[] {
  if (!recording?.s3Location) return [];
  const keys = whenKnown(gather(recording.s3Location), ({ bucket, prefix }) => `${bucket}/${prefix}`);
  return [
    allow(["s3:AbortMultipartUpload", "s3:ListMultipartUploadParts", "s3:PutObject"], [s3Arn(keys, context, "*")], {
      StringEquals: { "aws:ResourceAccount": ({ account }: Scope) => account },
    }),
  ];
}
