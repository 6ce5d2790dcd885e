import { authorizer } from "./authorizer";
import { BEDROCK_MODEL, arnFormat, description, filePath, ownTags, packaging, reference, sourceFolder } from "./common";
import { harness } from "./harness";
import { bucketName, memory } from "./memory";
import { network } from "./network";
import { role } from "./role";
import { browser, codeInterpreter } from "./sandboxes";
import { type RecordShape, choice, either, flag, integer, list, map, optional, record, required, text } from "./shapes";
import { telemetry } from "./telemetry";

const RUNTIMES = ["nodejs22.x", ...["3.10", "3.11", "3.12", "3.13", "3.14"].map((version) => `python${version}`)];

const imageUri = text({
  format: {
    pattern: /^\d{12}\.dkr\.ecr\.[a-z0-9-]+\.[a-z0-9.]+\/[a-z0-9._/-]+(?=[:@])(:[\w.-]+)?(@sha256:[0-9a-f]{64})?$/,
    expected: "a private ECR image with a tag or digest, such as 123456789012.dkr.ecr.us-east-1.amazonaws.com/agent:1",
  },
});

const imageBuild = record("ImageBuild", "An image to build with Docker and push to a repository of its own.", {
  path: optional(filePath, "The build's context. Defaults to the agent's folder."),
  file: optional(
    filePath,
    "The Dockerfile, relative to `path`. If none is named and there is no `Dockerfile`, the folder is zipped instead.",
  ),
  repository: optional(
    text({
      plain: true,
      max: 190,
      format: { pattern: /^[A-Za-z0-9]+([._/-][A-Za-z0-9]+)*$/, expected: "letters and digits, joined by one of ._/-" },
    }),
    "What the repository's name starts with. The rest keeps stacks apart. Changing it replaces the repository.",
  ),
  buildArgs: optional(map(text({ min: 0 })), "Values for `ARG`. They stay in the image, so give no secrets."),
  platform: optional(choice(["linux/arm64"], { plain: true }), "The only platform that AgentCore runs."),
  cacheFrom: optional(list(text({ plain: true })), "Images to take cached layers from."),
  buildOptions: optional(
    list(text({ plain: true })),
    "Flags of `docker build`: `--target`, `--network`, `--no-cache`, `--pull`, `--build-arg`, `--label` and `--ssh`.",
  ),
  builder: optional(text({ plain: true }), "Serverless's buildpack builder. It has no effect, and gives a warning."),
});

const artifact = record("Artifact", "An image or a ready zip, in place of source code to zip.", {
  image: optional(
    either(imageUri, imageBuild),
    "A linux/arm64 image in private ECR, or how to build one. With a digest, a new image always deploys.",
  ),
  s3: optional(
    record("S3Artifact", "A ready zip in S3.", {
      bucket: required(bucketName, "Its bucket."),
      key: required(text({ max: 1024 }), "Its key."),
      versionId: optional(text(), "Its version. Without one, a new zip under the same key is not deployed."),
    }),
    "A ready zip in S3. It needs `handler`.",
  ),
});

const agentPackage = record("AgentPackage", "Which files go into an agent's zip.", {
  ...(packaging.shape as RecordShape).fields,
  artifact: optional(filePath, "A ready zip to upload as it is. It needs `handler`."),
});

const seconds = integer({ min: 60, max: 28_800 });

const lifecycle = record("Lifecycle", "How long a session lives.", {
  idleRuntimeSessionTimeout: optional(seconds, "Seconds without a request; 900 by default, or `maxLifetime` if less."),
  maxLifetime: optional(seconds, "Seconds in all; 28800 by default."),
});

const headerName = text({
  max: 256,
  format: {
    pattern: /^[A-Za-z][\w-]*$/,
    expected: "a header's name, such as X-Tenant",
  },
});

const requestHeaders = record("RequestHeaders", "Which of a caller's headers reach the agent.", {
  allowlist: optional(list(headerName, { min: 1, max: 20 }), "Their names."),
});

const endpoint = record("Endpoint", "A name under which callers reach one version of the agent.", {
  name: optional(
    text({
      plain: true,
      format: { pattern: /^[A-Za-z][\w-]{0,47}$/, expected: "a letter and up to 47 letters, digits and underscores" },
    }),
    "What callers give as the qualifier, with `_` for each `-`. Defaults to `default`.",
  ),
  version: optional(
    text({ format: { pattern: /^[1-9]\d{0,4}$/, expected: "a version of the runtime, such as 3" } }),
    "The version to stay on. Without it, the endpoint follows each deployment.",
  ),
  description: description(256),
});

const model = text({ format: BEDROCK_MODEL });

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
  "An agent on AgentCore Runtime. `{}` deploys the code beside the tree, by its Dockerfile if it has one.",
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
    package: { ...packaging, shape: agentPackage },
    artifact: optional(artifact, "An image or a ready zip, in place of source code to zip."),
    harness: optional(harness, "Runs the server that this package ships, in place of your own code."),
    protocol: optional(
      choice(["HTTP", "MCP", "A2A", "AGUI"]),
      "What it serves: `/invocations` on port 8080 (`HTTP`, `AGUI`), `/mcp` on 8000 (`MCP`) or `/` on 9000 (`A2A`). " +
        "`HTTP` by default.",
    ),
    gateway: optional(
      either(reference, existingGateway),
      "The gateway that it may call, whose URL it gets as `BEDROCK_AGENTCORE_GATEWAY_URL`: a key of `gateways`, or " +
        "an existing one. When no gateway is declared, every agent gets the default one.",
    ),
    memory: optional(
      either(text(), memory),
      "The memory that it may use, whose id it gets as `BEDROCK_AGENTCORE_MEMORY_ID`: a key of `memory`, an ARN, or " +
        "the settings of one of its own, which has the key `<agent>-memory`.",
    ),
    browser: optional(
      either(flag({ plain: true }), text(), browser),
      "The browser that it may use: AWS's own by default, or none if `false`. A key of `browsers`, an ARN or settings " +
        "give it a custom one instead, whose id it gets as `BEDROCK_AGENTCORE_BROWSER_ID`.",
    ),
    codeInterpreter: optional(
      either(flag({ plain: true }), text(), codeInterpreter),
      "The code interpreter that it may use: AWS's own by default, or none if `false`. A key of `codeInterpreters`, an " +
        "ARN or settings give it a custom one instead, whose id it gets as `BEDROCK_AGENTCORE_CODE_INTERPRETER_ID`.",
    ),
    models: optional(
      list(model, { restricts: true }),
      "The only Bedrock models that it may call. `*` is a wildcard. By default, all.",
    ),
    environment: optional(
      map(text({ min: 0, max: 2048 }), {
        max: 50,
        key: {
          pattern: /^[A-Za-z_]\w{0,99}$/,
          expected: "up to 100 letters, digits and underscores, not starting with a digit",
        },
      }),
      "Environment variables: up to 50 and 4000 bytes, counting those that are added for it.",
    ),
    authorizer: optional(authorizer, "Who may call it: `AWS_IAM`, the default, or `CUSTOM_JWT`."),
    network: optional(network, "Where it runs; on the public network by default."),
    lifecycle: optional(lifecycle, "How long a session lives."),
    requestHeaders: optional(requestHeaders, "Which of a caller's headers reach the agent."),
    endpoints: optional(list(endpoint, { max: 10 }), "Named endpoints, besides the `DEFAULT` one that AWS makes."),
    ...telemetry,
    description: description(1200),
    role,
    tags: ownTags,
  },
);
