import { TYPES } from "../../resources/types";
import type { Store } from "../../store";
import { claimText, iamArnOf } from "./caller";
import { type Exchange, failure } from "./exchange";
import { keyOf } from "./resources";
import type { Stage } from "./stages";

interface Entry {
  dimensions: Record<string, string>;
  requests?: { rate: number; period: "second" | "minute" }[];
}

interface RateLimit {
  rateLimitId: string;
  dimensionKeys: string[];
  entries: Entry[];
}

/** A token bucket, which holds one period's requests and fills evenly. */
interface Bucket {
  tokens: number;
  at: number;
}

const PERIODS_MS = { second: 1000, minute: 60_000 };
const CLAIM = "$.context.jwt.";

const bucketsByStore = new WeakMap<Store, Map<string, Bucket>>();

export const limitRate: Stage = async (exchange, next) => {
  const { plane, gateway, message } = exchange;
  const limits = plane.store.where<RateLimit>(TYPES.rateLimit, "gatewayIdentifier", gateway.id);
  if (limits.length === 0) return next(exchange);
  const buckets = bucketsByStore.get(plane.store) ?? new Map<string, Bucket>();
  bucketsByStore.set(plane.store, buckets);

  const at = performance.now();
  const charged = new Map<string, Bucket>();
  for (const { id, state } of limits) {
    const values = state.dimensionKeys.map((key) => dimensionOf(exchange, key));
    // As on AWS, a limit whose dimensions a request lacks lets it pass.
    const [allowance] = (values.includes(undefined) ? undefined : entryFor(state, values)?.requests) ?? [];
    if (!allowance) continue;
    const { rate, period } = allowance;
    const key = JSON.stringify([id, values]);
    const last = buckets.get(key) ?? { tokens: rate, at };
    const tokens = Math.min(rate, last.tokens + ((at - last.at) * rate) / PERIODS_MS[period]);
    if (tokens < 1) {
      const reason = `the limit of ${rate} a ${period} for ${values.join(" and ")} is used up`;
      plane.emit({ type: "refusal", gateway: keyOf(gateway), status: 429, reason });
      const seconds = Math.ceil(((1 - tokens) * PERIODS_MS[period]) / (rate || 1) / 1000);
      const reply = failure(message.id, -32003, `Rate limit exceeded: ${state.rateLimitId}`, 429);
      return { ...reply, headers: { "retry-after": String(seconds) } };
    }
    charged.set(key, { tokens: tokens - 1, at });
  }
  for (const [key, bucket] of charged) buckets.set(key, bucket);
  return next(exchange);
};

/** The matching entry with the fewest wildcards. */
function entryFor({ dimensionKeys, entries }: RateLimit, values: unknown[]): Entry | undefined {
  const wildcards = ({ dimensions }: Entry): number => Object.values(dimensions).filter((it) => it === "*").length;
  return entries
    .filter(({ dimensions }) => dimensionKeys.every((key, index) => [values[index], "*"].includes(dimensions[key])))
    .sort((left, right) => wildcards(left) - wildcards(right))[0];
}

function dimensionOf(exchange: Exchange, key: string): string | undefined {
  const { caller, message } = exchange;
  const tool = message.method === "tools/call" ? String(message.params?.name) : undefined;
  if (key === "toolName") return tool;
  if (key === "targetName") return tool?.split("___")[0];
  if (key === "$.context.iam.principal") return iamArnOf(exchange);
  return key.startsWith(CLAIM) && caller.kind === "jwt" ? claimText(caller.claims[key.slice(CLAIM.length)]) : undefined;
}
