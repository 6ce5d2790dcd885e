import { arnFormat, policyArn, unicodeTags } from "./common";
import {
  type Field,
  type Format,
  type Shape,
  choice,
  either,
  free,
  list,
  optional,
  record,
  required,
  text,
} from "./shapes";

const listOf = (format: Format): Shape => list(text({ format }), { min: 1 });
const actions = listOf({
  pattern: /^(\*|[\w-]+:[\w*?]+)$/,
  expected: "a service and its action, such as s3:GetObject",
});
const resources = listOf({ pattern: /^(\*|arn:([^:]*:){4}.+|arn:.*\*)$/, expected: "an ARN, or *" });

const statement = record("Statement", "An IAM policy statement.", {
  Sid: optional(text({ format: { pattern: /^[A-Za-z0-9]+$/, expected: "letters and digits" } }), "Its identifier."),
  Effect: required(choice(["Allow", "Deny"]), "Whether it allows or denies."),
  Action: optional(actions, "The actions that it covers."),
  NotAction: optional(actions, "The actions that it does not cover."),
  Resource: optional(resources, "The ARNs that it covers."),
  NotResource: optional(resources, "The ARNs that it does not cover."),
  Condition: optional(
    free("Record<string, Record<string, unknown>>", { restricts: true }),
    "When it applies, as IAM spells conditions.",
  ),
});

const roleArn = text({
  format: arnFormat("iam", String.raw`:\d{12}:role/\S+`, "a role's ARN, such as arn:aws:iam::123456789012:role/name"),
});

const roleSettings = record("RoleSettings", "Additions to the role that is created.", {
  name: optional(
    text({ max: 64, format: { pattern: /^[\w+=,.@-]+$/, expected: "letters, digits and _+=,.@-" } }),
    "The role's name, which must be unique in the account. Changing it replaces the role.",
  ),
  statements: optional(list(statement), "Statements to add to the role's own grants."),
  managedPolicies: optional(list(policyArn, { max: 10 }), "ARNs of policies to attach."),
  permissionsBoundary: optional(policyArn, "A permissions boundary, in place of the stack-wide one."),
  tags: unicodeTags,
});

export const role: Field = optional(
  either(roleArn, roleSettings),
  "The ARN of an existing role, which is granted nothing, or additions to the role that is created.",
);
