import { authorizer } from "./authorizer";
import { arnFormat, description, filePath, ownTags, packaging, reference, sourceFolder } from "./common";
import { network } from "./network";
import { role } from "./role";
import { type RecordShape, choice, either, map, optional, record, required, text } from "./shapes";

const RUNTIMES = ["nodejs22.x", ...["3.10", "3.11", "3.12", "3.13", "3.14"].map((version) => `python${version}`)];

const imageUri = text({
  format: {
    pattern: /^\d{12}\.dkr\.ecr\.[a-z0-9-]+\.[a-z0-9.]+\/[a-z0-9._/-]+(?=[:@])(:[\w.-]+)?(@sha256:[0-9a-f]{64})?$/,
    expected: "a private ECR image with a tag or digest, such as 123456789012.dkr.ecr.us-east-1.amazonaws.com/agent:1",
  },
});

const artifact = record("Artifact", "Something ready to run, in place of source code.", {
  image: optional(imageUri, "A linux/arm64 image in private ECR. With a digest, a new image always deploys."),
});

const existingGateway = record("ExistingGateway", "A gateway from outside this tree.", {
  url: required(text(), "Its MCP URL."),
  arn: required(
    text({
      format: arnFormat("bedrock-agentcore", String.raw`[a-z0-9-]+:\d{12}:gateway/[a-z0-9-]+`, "a gateway's ARN"),
    }),
    "Its ARN, which the agent is allowed to call.",
  ),
});

export const agent: RecordShape = record(
  "AgentSettings",
  "An agent on AgentCore Runtime. `{}` deploys the code beside the tree.",
  {
    handler: optional(
      filePath,
      "The file that starts the agent's server. By default it is looked for in the agent's folder.",
    ),
    runtime: optional(
      choice(RUNTIMES, { plain: true }),
      "Defaults to `nodejs22.x` or `python3.13`, by the entry file.",
    ),
    path: sourceFolder,
    package: packaging,
    artifact: optional(artifact, "Something ready to run, in place of source code."),
    gateway: optional(
      either(reference, existingGateway),
      "The gateway that it may call, whose URL it gets as `BEDROCK_AGENTCORE_GATEWAY_URL`: a key of `gateways`, or " +
        "an existing one. When no gateway is declared, every agent gets the default one.",
    ),
    environment: optional(
      map(text({ min: 0, max: 2048 }), {
        max: 50,
        key: {
          pattern: /^[A-Za-z_]\w{0,99}$/,
          expected: "up to 100 letters, digits and underscores, not starting with a digit",
        },
      }),
      "Environment variables.",
    ),
    authorizer: optional(authorizer, "Who may call it: `AWS_IAM`, the default, or `CUSTOM_JWT`."),
    network: optional(network, "Where it runs; on the public network by default."),
    description: description(1200),
    role,
    tags: ownTags,
  },
);
