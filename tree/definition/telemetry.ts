import { kmsKey } from "./common";
import { type Fields, either, flag, integer, optional, record } from "./shapes";

const logs = record("Logs", "How logs are kept in CloudWatch.", {
  requests: optional(
    flag({ plain: true }),
    "Delivers AWS's record of each request, which can hold users' data, to a new log group. On by default for a " +
      "gateway or memory, which have no other logs; off for an agent. Turning it off deletes that group.",
  ),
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
    "What is logged and how it is kept. For a gateway or memory, `true` logs requests; by default none are.",
  ),
  tracing: optional(
    flag({ plain: true }),
    "Sends AWS's spans to X-Ray. Off by default. The account needs CloudWatch Transaction Search.",
  ),
};
