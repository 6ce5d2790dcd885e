import type { Rule } from "../rule";
import type { Kind } from "../view/resource";

type Control = Pick<Rule, "name" | "control"> & { kind: Kind };

function inVpc({ kind, ...control }: Control): Rule {
  return {
    ...control,
    description: `A ${kind} runs in a VPC.`,
    fix: "Set its network mode to `VPC`, with subnets and security groups.",
    level: "advisory",
    severity: "high",
    kinds: [kind],
    check({ inputs }, { fail }) {
      if (inputs.at("networkConfiguration.networkMode").text() !== "VPC") fail("is not in a VPC");
    },
  };
}

function withOwnKey({ kind, ...control }: Control, property: string): Rule {
  return {
    ...control,
    description: `A ${kind} is encrypted with a customer managed key.`,
    fix: "Give it the ARN of a KMS key.",
    level: "advisory",
    severity: "medium",
    kinds: [kind],
    check({ inputs }, { fail }) {
      // An unknown ARN is that of a key which is being created.
      if (inputs.at(property).items().length === 0) fail(`has no ${property}`);
    },
  };
}

export const runtimeInVpc: Rule = inVpc({ name: "runtime-in-vpc", control: "BedrockAgentCore.1", kind: "runtime" });

export const memoryCustomerKey: Rule = withOwnKey(
  { name: "memory-customer-key", control: "BedrockAgentCore.3", kind: "memory" },
  "encryptionKeyArn",
);

export const gatewayCustomerKey: Rule = withOwnKey(
  { name: "gateway-customer-key", control: "BedrockAgentCore.4", kind: "gateway" },
  "kmsKeyArn",
);

export const browserInVpc: Rule = inVpc({ name: "browser-in-vpc", control: "BedrockAgentCore.5", kind: "browser" });

export const browserRecorded: Rule = {
  name: "browser-recorded",
  control: "BedrockAgentCore.6",
  description: "A browser records its sessions to S3.",
  fix: "Turn recording on, and give it a bucket.",
  level: "advisory",
  severity: "medium",
  kinds: ["browser"],
  check({ inputs }, { fail }) {
    const recording = inputs.at("recording", "recordingConfig");
    const isRecorded = recording.at("enabled").isTrue() && recording.at("s3Location").items().length > 0;
    if (!isRecorded) fail("does not record its sessions");
  },
};

export const codeInterpreterInVpc: Rule = inVpc({
  name: "code-interpreter-in-vpc",
  control: "BedrockAgentCore.7",
  kind: "code interpreter",
});
