import {
  CloudWatchLogsClient,
  type CloudWatchLogsClientConfig,
  paginateFilterLogEvents,
} from "@aws-sdk/client-cloudwatch-logs";
import { messageOf } from "../../local/serve/errors";
import { Failure } from "../failure";
import { isAws, parseArn } from "./address";
import type { LogReader } from "./logs";

/** Events can reach CloudWatch this long after later ones. */
const OVERLAP_MS = 60_000;

/** Reads the log group of a deployed agent or function. */
export function cloudWatchReader(arn: string, start: number, config: CloudWatchLogsClientConfig = {}): LogReader {
  const { region, type, id, qualifier } = parseArn(arn);
  if (type === "gateway") throw new Failure("`logs` reads an agent's or a function's logs. Give one of their ARNs.");
  const logGroupName = type === "function" ? `/aws/lambda/${id}` : `/aws/bedrock-agentcore/runtimes/${id}-${qualifier}`;
  const client = new CloudWatchLogsClient({ region, ...config });
  // AWS_ENDPOINT_URL and profiles can point the SDK anywhere.
  client.middlewareStack.add(
    (next) => (args) => {
      const { protocol, hostname } = args.request as { protocol: string; hostname: string };
      if (isAws(protocol, hostname)) return next(args);
      throw new Error(`AWS credentials are not sent to ${protocol}//${hostname}. Unset AWS_ENDPOINT_URL.`);
    },
    { step: "build" },
  );

  const seen = new Map<string | undefined, number>();
  let startTime = start;
  return async function* () {
    const asked = Date.now();
    try {
      for await (const { events = [] } of paginateFilterLogEvents({ client }, { logGroupName, startTime })) {
        for (const { eventId, timestamp = 0, message = "" } of events) {
          if (seen.has(eventId)) continue;
          seen.set(eventId, timestamp);
          yield { time: new Date(timestamp).toISOString(), source: id, message: message.trimEnd() };
        }
      }
    } catch (error) {
      throw new Failure(`cannot read ${logGroupName} in ${region}: ${messageOf(error)}`);
    }
    startTime = Math.max(start, asked - OVERLAP_MS);
    for (const [eventId, timestamp] of seen) if (timestamp < startTime) seen.delete(eventId);
  };
}
