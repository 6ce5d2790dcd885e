import type { MemorySettings } from "../generated/types";
import type { Later } from "../later";
import type { Reading, Tags } from "../reading";
import { type RoleSpec, readRole } from "../role";
import type { Site } from "../site";
import { quote } from "../suggest";
import { type Telemetry, readTelemetry } from "../telemetry";
import { type StrategySpec, readStrategies } from "./strategies";

export interface ExistingMemory extends Pick<MemorySettings, "encryptionKey"> {
  key: string;
  arn: Later<string>;
}

export interface NewMemory extends Pick<MemorySettings, "description" | "encryptionKey"> {
  key: string;
  expiration: Later<number>;
  strategies: StrategySpec[];
  deletionProtection: boolean;
  telemetry: Telemetry;
  role: RoleSpec;
  tags?: Tags;
}

export type MemorySpec = ExistingMemory | NewMemory;

const DEFAULT_DAYS = 30;
const LEAST_DAYS = 7;

export function readMemory(written: MemorySettings, key: string, site: Site, reading: Reading): MemorySpec {
  reading.claim(`the memory key ${quote(key)}`, site);
  const { arn, encryptionKey, ...settings } = written;
  if (arn !== undefined) {
    const unused = Object.keys(settings).join(", ");
    if (unused) site.warn(`is an existing memory, which is never changed, so ${unused} has no effect. Remove it.`);
    return { key, arn, encryptionKey };
  }
  return {
    key,
    description: written.description,
    encryptionKey: encryptionKey ?? reading.settings.kmsKey,
    expiration: site.at("expiration").whenKnown(written.expiration ?? DEFAULT_DAYS, readExpiration),
    strategies: readStrategies(written.strategies ?? [], site.at("strategies")),
    deletionProtection: written.deletionProtection ?? true,
    telemetry: readTelemetry(written, site),
    role: readRole(written.role, site.at("role"), reading),
    tags: reading.tagsOf(written.tags, site),
  };
}

function readExpiration(days: number, site: Site): number {
  if (days >= LEAST_DAYS) return days;
  site.warn(
    `events are kept for ${LEAST_DAYS} days, not ${days}: the AWS provider takes no less. Set it to ${LEAST_DAYS}.`,
  );
  return LEAST_DAYS;
}
