import { LocalCloud } from "../../dist/local/cloud.js";
import { TYPES } from "../../dist/local/resources/types.js";

export const OUTSIDE_FUNCTION = "arn:aws:lambda:us-east-1:123456789012:function:outside";
export const TOOLS = { inlinePayloads: [{ name: "ping", description: "Answers", inputSchema: { type: "object" } }] };

export const policy = (...Statement) => JSON.stringify({ Version: "2012-10-17", Statement });
export const allow = (Action, Resource) => policy({ Effect: "Allow", Action, Resource });
export const trust = (service, Condition) =>
  policy({ Effect: "Allow", Action: "sts:AssumeRole", Principal: { Service: `${service}.amazonaws.com` }, Condition });

export const lambdaTarget = (gatewayIdentifier, toolSchema = TOOLS) => ({
  gatewayIdentifier,
  credentialProviderConfiguration: { gatewayIamRole: {} },
  targetConfiguration: { mcp: { lambda: { lambdaArn: OUTSIDE_FUNCTION, toolSchema } } },
});

/** A local cloud driven without Pulumi. Kinds are the keys of `TYPES`, and each call gives the resource's state. */
export function handDrivenCloud(options) {
  const cloud = LocalCloud.open(options);
  const create = (kind, name, inputs = {}, region) =>
    cloud.create({ type: TYPES[kind] ?? kind, name, inputs, region }).state;
  const update = (kind, id, changes) => {
    const { type, name, inputs } = cloud.store.get(TYPES[kind], id);
    return cloud.update(id, { type, name, inputs: { ...inputs, ...changes } }).state;
  };
  const role = (name, service = "bedrock-agentcore") =>
    create("role", name, { name, assumeRolePolicy: trust(service) });
  const grant = ({ name }, action, resource) =>
    create("rolePolicy", name, { role: name, policy: allow(action, resource) });
  const gateway = (name, inputs) => {
    const itsRole = role(name);
    grant(itsRole, "lambda:InvokeFunction", OUTSIDE_FUNCTION);
    return create("gateway", name, { name, roleArn: itsRole.arn, authorizerType: "NONE", ...inputs });
  };
  return { cloud, create, update, remove: (kind, id) => cloud.delete(TYPES[kind], id), role, grant, gateway };
}
