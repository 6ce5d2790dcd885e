export const PACK = "node_modules/pulumi-agentcore/policy";

/** The flags that turn the pack on. */
export const withPack = (config) => ["--policy-pack", PACK, ...(config ? ["--policy-pack-config", config] : [])];

/** The findings that a command printed. */
export function findingsIn({ output }) {
  const lines = output.matchAll(/- \[(mandatory|advisory)\] \[severity: \w+\] +(\S+) +\(\S+: (.+)\)\n(.*)/g);
  return [...lines].map(([, level, rule, resource, text]) => ({
    level,
    rule,
    resource,
    undecided: /Cannot decide|can't run/.test(text),
  }));
}

/** The files of a program that declares what `resourcesOf` builds. */
export const programOf = (resources) => ({
  "resources.json": resources,
  "index.js": `
    const pulumi = require("@pulumi/pulumi");
    const created = {};
    const outputs = { arn: undefined, policyArn: undefined, credentialProviderArn: undefined };
    const link = (_, value) => (value?.$from ? created[value.$from][value.property] : value);
    for (const { type, name, inputs } of require("./resources.json")) {
      const ids = type.endsWith("Gateway") ? { gatewayId: undefined, gatewayIdentifier: undefined } : {};
      created[name] = new pulumi.CustomResource(type, name, { ...outputs, ...ids, ...JSON.parse(JSON.stringify(inputs), link) });
    }`,
});
