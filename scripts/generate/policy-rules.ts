import type { Rule } from "../../policy/rule";
import { RULES } from "../../policy/rules";

const INTRODUCTION = `# Policy rules

<!-- Generated from policy/rules by scripts/generate/policy-rules.ts. -->

The rules of the [policy pack](policy.md), with their default levels.`;

function sectionOf({ name, description, fix, severity, control, kinds, linked, options = {} }: Rule): string {
  const facts = [
    `Severity: ${severity}`,
    ...(control ? [`Security Hub control: ${control}`] : []),
    `Judges: ${kinds.join(", ")}${linked ? " (with the resources that it is linked to)" : ""}`,
    `Fix: ${fix}`,
    ...Object.entries(options).map(([option, meaning]) => `Option \`${option}\`: ${meaning}`),
  ];
  return `### ${name}\n\n${description}\n\n${facts.map((fact) => `- ${fact}`).join("\n")}`;
}

/** The text of docs/policy-rules.md. */
export function policyRulesPage(): string {
  const sections = (level: Rule["level"]): string[] => RULES.filter((rule) => rule.level === level).map(sectionOf);
  const blocks = [INTRODUCTION, "## Mandatory", ...sections("mandatory"), "## Advisory", ...sections("advisory")];
  return `${blocks.join("\n\n")}\n`;
}
