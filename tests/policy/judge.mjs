import { unknownCheckingProxy } from "@pulumi/policy";
import { unknownValue } from "@pulumi/pulumi/runtime/rpc.js";
import { policiesFor } from "../../dist/policy/policies.js";
import { RULES } from "../../dist/policy/rules/index.js";

/** A resource as the policy SDK hands it over. In a first preview, every output of another resource is unknown. */
function analyzed({ type, name, inputs }, isPreview) {
  const propertyDependencies = {};
  const resolve = (key) => (_, value) => {
    if (!value?.$from) return value;
    (propertyDependencies[key] ??= []).push({ urn: value.$from });
    return isPreview ? unknownValue : value.value;
  };
  const given = Object.entries(inputs).filter(([, value]) => value !== undefined);
  const props = Object.fromEntries(given.map(([key, value]) => [key, JSON.parse(JSON.stringify(value, resolve(key)))]));
  const provider = { props: { region: "us-east-1" } };
  return { type, name, urn: name, props: unknownCheckingProxy(props), provider, propertyDependencies };
}

/**
 * Shows resources to the pack in the engine's order. Gives `{ rule, resource, message, undecided, early }` for each
 * finding, where `early` means before the resource would be created.
 */
export function judge(declared, { isPreview = true, options = {}, rule } = {}) {
  const resources = declared.map((resource) => analyzed(resource, isPreview));
  const policies = policiesFor(RULES.filter(({ name }) => name === (rule ?? name)));
  const findings = [];
  const run = ({ name }, validate, args, early) =>
    validate?.({ ...args, getConfig: () => options[name] ?? {} }, (finding, urn) => {
      const undecided = finding.enforcementLevel === "advisory";
      findings.push({
        rule: name,
        resource: finding.urn ?? urn,
        message: finding.message ?? finding,
        undecided,
        early,
      });
    });
  for (const resource of resources) for (const policy of policies) run(policy, policy.validateResource, resource, true);
  for (const policy of policies) run(policy, policy.validateStack, { resources }, false);
  return findings;
}
