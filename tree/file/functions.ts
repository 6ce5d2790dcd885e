import { quote, suggest } from "../suggest";
import { intrinsicIn } from "./intrinsics";
import type { Node } from "./node";
import type { Outline } from "./outline";

/** Keys of `provider` that a function takes unless it has its own. */
const INHERITED = [
  "runtime",
  "architecture",
  "memorySize",
  "timeout",
  "vpc",
  "layers",
  "logRetentionInDays",
  "kmsKeyArn",
];

/** Serverless's keys that do not change how a function answers a gateway. */
const NOT_DEPLOYED = (
  "events url destinations onError maximumEventAge maximumRetryAttempts provisionedConcurrency snapStart tracing " +
  "dependsOn versionFunction runtimeManagement recursiveLoop logs iamRoleStatementsName"
).split(" ");

/** Serverless's keys without which a function would run other code, or keep data that it should not. */
const REFUSED =
  "image fileSystemConfig condition disableLogs logDataProtectionPolicy durableConfig tenancy capacityProvider".split(
    " ",
  );

const ROLE_KEYS = [
  "iam",
  "iamRoleStatements",
  "iamRoleStatementsInherit",
  "iamManagedPolicies",
  "iamPermissionsBoundary",
];

const IAM_KEYS = ["role", "inheritStatements"];

const UNSUPPORTED =
  "is not supported, and the function would behave differently without it. Declare the function in the Pulumi " +
  "program, and give the tool its ARN through references.";

/** An entry of `functions` in this package's own keys, with what `provider` and `package` set for all of them. */
export function functionWithDefaults(entry: Node, root: Node, outline: Outline): Node {
  const own = (...keys: string[]): Node | undefined => outline.at(entry, ...keys);
  const shared = (key: string): Node | undefined => outline.at(root, "provider", key);
  for (const node of NOT_DEPLOYED.flatMap((key) => own(key) ?? [])) outline.ignored.push({ node });
  const refused = [
    ...REFUSED.map((key) => own(key)),
    own("package", "artifact"),
    outline.at(root, "package", "artifact"),
  ];
  const unsupported = refused.filter((node): node is Node => Boolean(outline.valueOf(node)));
  const [faulty] = unsupported.map((node) => outline.resolver.faulty(node, UNSUPPORTED));
  if (faulty) return faulty;

  for (const [key, node] of outline.entries(own("iam")).filter(([key]) => !IAM_KEYS.includes(key))) {
    outline.error(node, `unknown key ${quote(key)}. ${suggest(key, IAM_KEYS)}`);
  }

  // `vpc: ~` or `vpc: false` takes a function out of the provider's VPC.
  const { vpc } = outline.valueOf(entry) as { vpc?: unknown };
  return outline.changed(entry, {
    ...Object.fromEntries([...NOT_DEPLOYED, ...REFUSED, ...ROLE_KEYS].map((key) => [key, undefined])),
    ...Object.fromEntries(INHERITED.map((key) => [key, own(key) ?? shared(key)])),
    ...((vpc === null || vpc === false) && { vpc: undefined }),
    environment: outline.merged(shared("environment"), own("environment")),
    tags: outline.merged(shared("tags"), own("tags")),
    package: packageWithDefaults(own("package"), root, outline),
    role: roleOf(entry, root, outline),
  });
}

/** An entry's globs after the service's. */
export function packageWithDefaults(own: Node | undefined, root: Node, outline: Outline): Node | undefined {
  const shared = outline.at(root, "package");
  const base = own ?? shared?.composed({});
  if (!base || !outline.isMap(base)) return base;
  return outline.changed(base, {
    individually: undefined,
    exclude: outline.chained(outline.at(shared, "exclude"), outline.at(own, "exclude")),
    include: outline.at(shared, "include"),
    patterns: outline.chained(outline.at(shared, "patterns"), outline.at(own, "include"), outline.at(own, "patterns")),
  });
}

/** A role given by its logical id, bare or in a `Ref`, stands for that role's ARN. */
export function roleByArn(role: Node | undefined, outline: Outline): Node | undefined {
  const value = outline.valueOf(role);
  const written = intrinsicIn(value) === "Ref" ? outline.at(role, "Ref") : typeof value === "string" ? role : undefined;
  const id = outline.word(written);
  if (!role || id === undefined || !/^[A-Za-z0-9]+$/.test(id)) return role;
  return role.holding({ "Fn::GetAtt": `${id}.Arn` }, "written");
}

function roleOf(entry: Node, root: Node, outline: Outline): Node | undefined {
  const provider = outline.at(root, "provider");
  const own = outline.at(entry, "role") ?? outline.at(entry, "iam", "role");
  const shared = outline.at(provider, "iam", "role") ?? outline.at(provider, "role");
  const ownStatements = outline.chained(outline.at(own, "statements"), outline.at(entry, "iamRoleStatements"));
  if (own && !outline.isMap(own)) return roleByArn(own, outline);
  if (shared && !outline.isMap(shared) && !own && !ownStatements) return roleByArn(shared, outline);

  const inherits = inheritsStatements(entry, root, outline);
  const inherited = (key: string, oldKey: string): Node | undefined =>
    inherits ? (outline.at(shared, key) ?? outline.at(provider, oldKey)) : undefined;
  return outline.changed(own ?? entry.child("role").composed({}), {
    statements: outline.chained(inherited("statements", "iamRoleStatements"), ownStatements),
    managedPolicies: outline.chained(
      inherited("managedPolicies", "iamManagedPolicies"),
      outline.at(own, "managedPolicies"),
      outline.at(entry, "iamManagedPolicies"),
    ),
    permissionsBoundary:
      outline.at(own, "permissionsBoundary") ??
      outline.at(entry, "iamPermissionsBoundary") ??
      outline.at(shared, "permissionsBoundary") ??
      outline.at(provider, "rolePermissionsBoundary"),
    tags: outline.merged(outline.at(shared, "tags"), outline.at(own, "tags")),
  });
}

/** In Serverless, a function with statements of its own gets the provider's only if it, or the service, asks. */
function inheritsStatements(entry: Node, root: Node, outline: Outline): boolean {
  const asked =
    outline.at(entry, "iam", "inheritStatements") ??
    outline.at(entry, "iamRoleStatementsInherit") ??
    outline.at(root, "custom", "serverless-iam-roles-per-function", "defaultInherit");
  if (!outline.at(entry, "iam", "role") && !outline.at(entry, "iamRoleStatements")) return true;
  if (asked) return outline.word(asked) === "true";
  return outline.word(outline.at(root, "provider", "iam", "role", "mode")) === "perFunction";
}
