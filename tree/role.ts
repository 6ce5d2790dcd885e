import type { RoleSettings, Statement } from "./generated/types";
import { Deferred, type Later } from "./later";
import type { Reading } from "./reading";
import type { Site } from "./site";
import { quote } from "./suggest";

/** An existing role, or the settings of one to create. */
export type RoleSpec = { arn: Later<string> } | RoleSettings;

export function readRole(role: Later<string> | RoleSettings | undefined, site: Site, reading: Reading): RoleSpec {
  if (typeof role === "string" || role instanceof Deferred) return { arn: role };
  // IAM ignores letter case when it compares names.
  if (typeof role?.name === "string") reading.claim(`the role name ${quote(role.name.toLowerCase())}`, site.at("name"));
  role?.statements?.forEach((statement, index) => checkStatement(statement, site.at("statements", index)));
  return {
    ...role,
    permissionsBoundary: role?.permissionsBoundary ?? reading.settings.permissionsBoundary,
    tags: reading.tagsOf(role?.tags, site),
  };
}

function checkStatement(statement: Statement, site: Site): void {
  for (const key of ["Action", "Resource"] as const) {
    if (!statement[key] === !statement[`Not${key}`]) site.error(`needs either ${key} or Not${key}, as IAM does.`);
  }
}
