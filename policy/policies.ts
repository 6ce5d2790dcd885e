import type {
  PolicyConfigSchema,
  ReportViolation,
  ResourceValidationPolicy,
  StackValidationPolicy,
} from "@pulumi/policy";
import type { Context, Rule } from "./rule";
import { type Resource, titleOf } from "./view/resource";
import { Stack } from "./view/stack";
import { Undecided } from "./view/value";

type Policy = ResourceValidationPolicy & Partial<StackValidationPolicy>;

/** Pulumi's policies for one preview or update. They share what they have seen of the stack. */
export function policiesFor(rules: Rule[]): Policy[] {
  const stack = new Stack();
  return rules.map((rule) => policyFor(rule, stack));
}

function policyFor(rule: Rule, stack: Stack): Policy {
  const reported = new Set<string>();

  function judge(resource: Resource, options: Context["options"], report: ReportViolation): void {
    const { faults, doubts } = verdictOf(rule, resource, stack, options);
    for (const fault of faults) {
      const finding = `${resource.urn} ${fault}`;
      if (!reported.has(finding)) report(`${titleOf(resource)} ${fault}. ${rule.fix}`, resource.urn);
      reported.add(finding);
    }
    if (doubts.size === 0 || (rule.linked && !stack.isComplete)) return;
    advise(report, `Cannot decide for ${titleOf(resource)}: ${[...doubts].join("; ")}.`, resource.urn);
  }

  const policy: Policy = {
    ...metadataOf(rule),
    validateResource(args, report) {
      const resource = stack.register(args);
      if (resource && rule.kinds.includes(resource.kind)) judge(resource, args.getConfig(), report);
    },
  };
  if (rule.linked) {
    policy.validateStack = (args, report) => {
      stack.complete(args.resources);
      for (const resource of stack.ofKinds(rule.kinds)) judge(resource, args.getConfig(), report);
    };
  }
  return policy;
}

function verdictOf(
  rule: Rule,
  resource: Resource,
  stack: Stack,
  options: Context["options"],
): { faults: string[]; doubts: Set<string> } {
  const faults: string[] = [];
  const doubts = new Set<string>();
  const context: Context = {
    stack,
    options,
    fail: (fault) => void faults.push(fault),
    each(items, check) {
      for (const item of items) {
        try {
          check(item);
        } catch (error) {
          if (!(error instanceof Undecided)) throw error;
          doubts.add(error.message);
        }
      }
    },
  };
  context.each([resource], () => rule.check(resource, context));
  return { faults, doubts };
}

/** A doubt must not stop a first deployment. The SDK lets a finding have its own level in a form that it does not type. */
function advise(report: ReportViolation, message: string, urn: string): void {
  (report as (finding: unknown) => void)({ message, urn, enforcementLevel: "advisory" });
}

function metadataOf({ name, description, fix, level, severity, control, options }: Rule): Policy {
  return {
    name,
    description,
    severity,
    enforcementLevel: level,
    remediationSteps: fix,
    ...(options && { configSchema: schemaOf(options) }),
    ...(control && {
      tags: [control],
      framework: { name: "AWS Security Hub", version: "", reference: control, specification: description },
    }),
  };
}

function schemaOf(options: Record<string, string>): PolicyConfigSchema {
  const properties: PolicyConfigSchema["properties"] = {};
  for (const [name, description] of Object.entries(options)) {
    properties[name] = { description, type: "array", items: { type: "string", minLength: 1 } };
  }
  return { properties };
}
