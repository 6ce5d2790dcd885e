import type { Store } from "../store";
import type { RequestContext } from "./conditions";
import {
  coversResource,
  coversService,
  permits,
  type PolicyDocument,
  type Statement,
  statementsOf,
} from "./statements";

export type { RequestContext };

interface Role {
  name: string;
  assumeRolePolicy: PolicyDocument;
  inlinePolicies?: { policy?: PolicyDocument }[];
  managedPolicyArns?: string[];
  permissionsBoundary?: string;
}

const LAMBDA_HOUSEKEEPING_POLICY = /:aws:policy\/service-role\/AWSLambda(Basic|VPCAccess)ExecutionRole$/;

/** Whether a role may do this. A role or policy that the store does not hold cannot be judged, so it allows. */
export function isAllowed(
  store: Store,
  roleArn: string,
  action: string,
  resource: string,
  context: RequestContext = {},
): boolean {
  const role = findRole(store, roleArn);
  if (!role) return true;
  const fullContext = {
    "aws:PrincipalArn": roleArn,
    "aws:PrincipalAccount": store.place.account,
    "aws:ResourceAccount": resource.split(":")[4] || store.place.account,
    "aws:RequestedRegion": store.place.region,
    "aws:SecureTransport": "true",
    ...context,
  };
  const allowedBy = (statements: Statement[]): boolean =>
    permits(
      statements.filter((statement) => coversResource(statement, resource)),
      action,
      fullContext,
    );
  return (
    allowedBy(identityStatements(store, role)) &&
    (!role.permissionsBoundary || allowedBy(managedStatements(store, role.permissionsBoundary)))
  );
}

/** Whether a role's trust policy lets a service, such as `lambda.amazonaws.com`, assume it for this resource. */
export function canAssume(store: Store, roleArn: string, service: string, sourceArn: string): boolean {
  const role = findRole(store, roleArn);
  if (!role) return true;
  return permits(
    statementsOf(role.assumeRolePolicy).filter((statement) => coversService(statement, service)),
    "sts:AssumeRole",
    { "aws:SourceArn": sourceArn, "aws:SourceAccount": sourceArn.split(":")[4] },
  );
}

function findRole(store: Store, arn: string): Role | undefined {
  return store.where<Role>("aws:iam/role:Role", "arn", arn)[0]?.state;
}

function identityStatements(store: Store, role: Role): Statement[] {
  const ofRole = <State>(type: string): State[] =>
    store.where<State>(type, "role", role.name).map(({ state }) => state);
  const inline = ofRole<{ policy: PolicyDocument }>("aws:iam/rolePolicy:RolePolicy");
  const attached = ofRole<{ policyArn: string }>("aws:iam/rolePolicyAttachment:RolePolicyAttachment");
  const managedArns = [...(role.managedPolicyArns ?? []), ...attached.map(({ policyArn }) => policyArn)];
  return [
    ...[...(role.inlinePolicies ?? []), ...inline].flatMap(({ policy }) => statementsOf(policy)),
    ...managedArns.flatMap((arn) => managedStatements(store, arn)),
  ];
}

function managedStatements(store: Store, arn: string): Statement[] {
  const [policy] = store.where<{ policy: PolicyDocument }>("aws:iam/policy:Policy", "arn", arn);
  if (policy) return statementsOf(policy.state.policy);
  return [{ Effect: "Allow", Action: LAMBDA_HOUSEKEEPING_POLICY.test(arn) ? ["logs:*", "ec2:*"] : "*", Resource: "*" }];
}
