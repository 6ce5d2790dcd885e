import { kmsKey } from "./common";
import { type Fields, either, flag, integer, optional, record } from "./shapes";

const logs = record("Logs", "How logs are kept in CloudWatch.", {
  retentionInDays: optional(
    integer({ min: 1, max: 3653 }),
    "How long they are kept, in one of CloudWatch's periods. By default, for ever.",
  ),
  kmsKey: optional(
    kmsKey,
    "The KMS key that encrypts them: an ARN or an alias. Its policy must let CloudWatch Logs use it, which is why " +
      "the stack-wide key is not the default.",
  ),
});

/** The keys that gateways, agents and memories have in common. */
export const telemetry: Fields = {
  logs: optional(
    either(flag({ plain: true }), logs),
    "Delivers AWS's record of each request, which can hold users' data, to a log group: `true`, or how to keep it. " +
      "Off by default. Turning it off deletes that log group.",
  ),
  tracing: optional(
    flag({ plain: true }),
    "Sends AWS's spans to X-Ray. Off by default. The account needs CloudWatch Transaction Search.",
  ),
};
