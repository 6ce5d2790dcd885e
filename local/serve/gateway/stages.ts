import type { Reply } from "../http";
import type { Exchange } from "./exchange";
import { intercept } from "./interceptors";
import { answerMethod } from "./methods";
import { enforcePolicies } from "./policies";
import { limitRate } from "./rate-limits";
import { checkVersion } from "./versions";

/** A step that may answer by itself, hand on a changed exchange, or change the reply that comes back. */
export type Stage = (exchange: Exchange, next: (exchange: Exchange) => Promise<Reply>) => Promise<Reply>;

/** Outermost first. */
const STAGES: Stage[] = [checkVersion, limitRate, intercept, enforcePolicies];

export function runStages(exchange: Exchange, index = 0): Promise<Reply> {
  const stage = STAGES[index];
  return stage ? stage(exchange, (changed) => runStages(changed, index + 1)) : answerMethod(exchange);
}
