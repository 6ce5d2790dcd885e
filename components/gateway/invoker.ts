import { Permission, type PermissionArgs } from "@pulumi/aws/lambda/permission";
import * as pulumi from "@pulumi/pulumi";
import type { FunctionLink } from "../../tree/functions";
import { type Later, whenKnown } from "../../tree/later";
import { formatProblem } from "../../tree/problems";
import type { Site } from "../../tree/site";
import { builtinFunctionOf } from "../builtins";
import type { Dependencies, Owner } from "../context";
import { functionOf } from "../function";
import { type Statement, allow } from "../iam/statements";
import { inputs, peek } from "../inputs";
import { dashed, shortHash } from "../names";
import { UNREAD } from "../options";
import { parseArn } from "../scope";

/** How one gateway gets to call one function. */
export interface Invoker {
  arn: pulumi.Input<string>;
  grant: Statement;
  /** Adds the function's permission for the gateway's role, once. Returns what a first call waits for. */
  permit(roleArn: pulumi.Output<string>): Dependencies;
}

const INVOKE = "lambda:InvokeFunction";

/** `user` names the tool or hook that links to the function, for when its ARN is not known yet. */
export function invokerOf(gateway: Owner, link: FunctionLink, user: string): Invoker {
  const { context } = gateway;
  const once = <T>(owner: Owner, create: (owner: Owner) => T): T =>
    context.once(`permission ${owner.name}`, () => create(owner));
  if ("key" in link) {
    const isBuiltin = "builtins" in link;
    const { name, arn, scopedArn } = isBuiltin ? builtinFunctionOf(link, context) : functionOf(link, context);
    const entry = gateway.entry(isBuiltin ? "builtin" : "function", link.key);
    return {
      arn,
      grant: allow([INVOKE], [scopedArn]),
      permit: (roleArn) => once(entry, (owner) => [createPermission(owner, roleArn, { function: name })]),
    };
  }
  const arn = inputs(link.arn);
  const owner = gateway.entry("existing-function", typeof link.arn === "string" ? shortHash(link.arn) : user);
  return {
    arn,
    grant: allow([INVOKE], [link.arn]),
    permit: (roleArn) => once(owner, () => permitExisting(owner, link.arn, roleArn, link.site)),
  };
}

/** Only a function's own account can give a permission. An ARN that a preview does not know yet is of this stack. */
async function permitExisting(
  owner: Owner,
  arn: Later<string>,
  roleArn: pulumi.Output<string>,
  site: Site,
): Promise<pulumi.Resource[]> {
  const given = inputs(arn);
  const known = typeof given === "string" ? given : await peek(given);
  const scope = await owner.context.once("known scope", () => peek(owner.context.scope));
  if (known === undefined || scope === undefined || parseArn(known).account === scope.account) {
    const parts = whenKnown(arn, (text) => text.split(":"));
    const target = inputs({
      function: whenKnown(parts, (all) => all.slice(0, 7).join(":")),
      // A permission on the function itself covers $LATEST, which Lambda refuses as a qualifier.
      qualifier: whenKnown(parts, (all) => (all[7] === "$LATEST" ? undefined : all[7])),
      region: whenKnown(parts, (all) => all[3]),
    });
    return [createPermission(owner, roleArn, target)];
  }
  const principal = (await peek(roleArn)) ?? "<the gateway's roleArn output>";
  const shown = (await pulumi.isSecret(pulumi.output(given))) ? "<its ARN>" : known;
  const command = `aws lambda add-permission --function-name '${shown}' --action ${INVOKE} --principal '${principal}' --statement-id ${owner.physicalName(dashed(100))}`;
  const message = `is in another account. Before its target can be created, its owner must run: ${command}`;
  await pulumi.log.warn(formatProblem(site.problem("warning", message)), owner.parent);
  return [];
}

function createPermission(
  owner: Owner,
  principal: pulumi.Output<string>,
  target: Pick<PermissionArgs, "function" | "qualifier" | "region">,
): Permission {
  const args = { ...target, action: INVOKE, principal, statementId: owner.physicalName(dashed(100)) };
  // A statement's id is unique in its function.
  return new Permission(owner.name, args, owner.options({ ...UNREAD, deleteBeforeReplace: true }));
}
