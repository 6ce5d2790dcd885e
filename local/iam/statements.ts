import { type Conditions, conditionsHold, type RequestContext } from "./conditions";
import { matchesWildcards } from "./wildcards";

type OneOrMany<T> = T | T[];
type Principal = "*" | { Service?: OneOrMany<string>; AWS?: OneOrMany<string> };

export interface Statement {
  Effect: "Allow" | "Deny";
  Action?: OneOrMany<string>;
  NotAction?: OneOrMany<string>;
  Resource?: OneOrMany<string>;
  NotResource?: OneOrMany<string>;
  Principal?: Principal;
  Condition?: Conditions;
}

/** `@pulumi/aws` takes a policy as JSON text or as an object. */
export type PolicyDocument = string | { Statement?: OneOrMany<Statement> };

export function statementsOf(document: PolicyDocument | undefined): Statement[] {
  const parsed = typeof document === "string" ? (JSON.parse(document) as Exclude<PolicyDocument, string>) : document;
  return [parsed?.Statement ?? []].flat();
}

export function coversResource({ Resource, NotResource }: Statement, resource: string): boolean {
  return covers(Resource, NotResource, (pattern) => matchesWildcards(pattern, resource));
}

export function coversService({ Principal = {} }: Statement, service: string): boolean {
  return Principal === "*" || Principal.AWS === "*" || [Principal.Service].flat().includes(service);
}

/** IAM's rule: some statement must allow the action, and none may deny it. */
export function permits(statements: Statement[], action: string, context: RequestContext): boolean {
  const isAction = (pattern: string): boolean => matchesWildcards(pattern.toLowerCase(), action.toLowerCase());
  const effects = statements
    .filter(({ Action, NotAction }) => covers(Action, NotAction, isAction))
    // What cannot be judged is never the reason for a refusal.
    .filter(({ Condition = {}, Effect }) => conditionsHold(Condition, context, Effect === "Allow"))
    .map(({ Effect }) => Effect);
  return effects.includes("Allow") && !effects.includes("Deny");
}

function covers(
  listed: OneOrMany<string> | undefined,
  excepted: OneOrMany<string> | undefined,
  matches: (pattern: string) => boolean,
): boolean {
  return excepted === undefined ? [listed ?? []].flat().some(matches) : ![excepted].flat().some(matches);
}
