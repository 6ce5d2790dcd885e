import { canAssume, isAllowed } from "../iam";
import type { Properties } from "../store";
import { refuse } from "./errors";
import type { Context } from "./rules";
import { TYPES } from "./types";

// A program may name roles, functions and keys that were made outside its stack. The local cloud cannot see those,
// so it takes an ARN that it never held on trust, and judges only what it holds or has deleted.

export function findByArn<State = Properties>({ store }: Context, type: string, arn: string): State | undefined {
  return store.where<State>(type, "arn", arn)[0]?.state;
}

export function isGone(context: Context, type: string, arn: string): boolean {
  return context.deleted.has(arn) && !findByArn(context, type, arn);
}

export function trusts(context: Context, roleArn: string, service: string, sourceArn: string): boolean {
  if (!findByArn(context, TYPES.role, roleArn)) return !context.deleted.has(roleArn);
  return canAssume(context.store, roleArn, service, sourceArn);
}

export function permits(context: Context, roleArn: string, action: string, resource: string): boolean {
  if (!findByArn(context, TYPES.role, roleArn)) return !context.deleted.has(roleArn);
  return isAllowed(context.store, roleArn, action, resource);
}

export function requirePermission(context: Context, roleArn: string, actions: string[], resource: string): void {
  const denied = actions.find((action) => !permits(context, roleArn, action, resource));
  if (denied) refuse("AccessDeniedException", notAuthorized(roleArn, denied, resource));
}

export function notAuthorized(roleArn: string, action: string, resource: string): string {
  return `Access denied: ${roleArn} is not authorized to perform: ${action} on resource: ${resource}`;
}

/** The resource that another one lives in, which must be in the local cloud and in the same region. */
export function parentOf<State = Properties>(context: Context, type: string, id: string, code?: string): State {
  const parent = context.store.get(type, id)?.state;
  if (parent && (parent.region ?? context.place.region) === context.place.region) return parent as State;
  return refuse(code ?? "ResourceNotFoundException", `${type.split(":").at(-1)} ${id} cannot be found.`);
}

/** The other resources of a type that have the same value in a property. */
export function siblingsOf<State extends { id: string }>(
  { store }: Context,
  type: string,
  state: State,
  property: keyof State & string,
): State[] {
  const family = store.where<State>(type, property, state[property] as string);
  return family.filter(({ id }) => id !== state.id).map((sibling) => sibling.state);
}
