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

/** Reads `logs` and `tracing` of the gateway, agent or memory at `site`. */
export function readTelemetry(written: { logs?: boolean | Logs; tracing?: boolean }, site: Site): Telemetry {
  const { logs = false, tracing = false } = written;
  if (typeof logs === "boolean") return { logs: logs ? {} : undefined, tracing };
  const retentionInDays = readRetention(logs.retentionInDays, site.at("logs", "retentionInDays"));
  return { logs: { ...logs, retentionInDays }, tracing };
}

export function readRetention(days: Later<number> | undefined, site: Site): Later<number> | undefined {
  return days === undefined ? undefined : site.whenKnown(days, checkRetention);
}

function checkRetention(days: number, site: Site): number {
  if (!RETENTION_DAYS.includes(days)) site.error(`must be one of CloudWatch's periods: ${RETENTION_DAYS.join(", ")}.`);
  return days;
}
