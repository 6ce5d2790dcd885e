import type { RoleSettings, Statement } from "./generated/types";
import { Deferred, type Later, isRecord } from "./later";
import type { Reading } from "./reading";
import type { Site } from "./site";
import { quote } from "./suggest";

/** An existing role, or the settings of one to create. */
export type RoleSpec = { arn: Later<string> } | RoleSettings;

export function readRole(role: Later<string> | RoleSettings | undefined, site: Site, reading: Reading): RoleSpec {
  if (typeof role === "string" || role instanceof Deferred) return { arn: role };
  // IAM ignores letter case when it compares names.
  if (typeof role?.name === "string") reading.claim(`the role name ${quote(role.name.toLowerCase())}`, site.at("name"));
  checkStatements(role?.statements ?? [], site.at("statements"));
  return {
    ...role,
    permissionsBoundary: role?.permissionsBoundary ?? reading.settings.permissionsBoundary,
    tags: reading.tagsOf(role?.tags, site),
  };
}

function checkStatements(statements: Statement[], site: Site): void {
  const ids = new Set<unknown>();
  statements.forEach((statement, index) => {
    checkStatement(statement, site.at(index));
    if (statement.Sid && ids.has(statement.Sid)) {
      site.at(index, "Sid").error("is that of an earlier statement too, and IAM takes each once. Change or remove it.");
    }
    ids.add(statement.Sid);
  });
}

const isTest = (test: unknown): boolean => isRecord(test) || test instanceof Deferred;

function checkStatement(statement: Statement, site: Site): void {
  const { Condition = {} } = statement;
  if (!(Condition instanceof Deferred) && !(isRecord(Condition) && Object.values(Condition).every(isTest))) {
    site
      .at("Condition")
      .error("must map operators to keys and values, as in {StringEquals: {aws:RequestTag/team: shop}}.");
  }
  for (const key of ["Action", "Resource"] as const) {
    if (!statement[key] === !statement[`Not${key}`]) site.error(`needs either ${key} or Not${key}, as IAM does.`);
  }
}
