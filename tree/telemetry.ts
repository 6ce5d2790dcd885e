import type { Logs } from "./generated/types";
import type { Later } from "./later";
import type { Site } from "./site";

export interface Telemetry {
  logs?: Logs;
  tracing: boolean;
}

const RETENTION_DAYS = [
  1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 2192, 2557, 2922, 3288, 3653,
];

interface Written {
  logs?: boolean | Logs;
  tracing?: boolean;
}

/** Reads `logs` and `tracing` of the gateway or memory at `site`, whose only logs are of requests. */
export function readTelemetry({ logs = false, tracing = false }: Written, site: Site): Telemetry {
  if (logs === false) return { tracing };
  return { logs: readLogs({ requests: true, ...(logs === true ? {} : logs) }, site), tracing };
}

/** An agent logs what it prints anyway. Its requests hold users' prompts, so they are logged only when named. */
export function readAgentTelemetry({ logs = false, tracing = false }: Written, site: Site): Telemetry {
  if (logs === true) {
    site.at("logs").error("is not needed for what an agent prints. To log its prompts too, write { requests: true }.");
  }
  return { logs: typeof logs === "object" ? readLogs(logs, site) : undefined, tracing };
}

function readLogs(logs: Logs, site: Site): Logs {
  return { ...logs, retentionInDays: readRetention(logs.retentionInDays, site.at("logs", "retentionInDays")) };
}

export function readRetention(days: Later<number> | undefined, site: Site): Later<number> | undefined {
  return days === undefined ? undefined : site.whenKnown(days, checkRetention);
}

function checkRetention(days: number, site: Site): number {
  if (!RETENTION_DAYS.includes(days)) site.error(`must be one of CloudWatch's periods: ${RETENTION_DAYS.join(", ")}.`);
  return days;
}
