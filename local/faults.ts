import { CloudError } from "./resources/errors";

/** Failures that the local cloud stages on request, to show how a deployment copes. */
export interface Faults {
  /** How many times to refuse each create that AWS is known to refuse while IAM propagates. */
  iamRefusals?: number;
  /** The logical name of a resource whose create fails. */
  failCreate?: string;
}

export function faultsFromEnvironment(environment: Record<string, string | undefined>): Faults {
  const refusals = environment.AGENTCORE_LOCAL_IAM_REFUSALS || "0";
  if (!/^\d+$/.test(refusals)) {
    throw new CloudError(`AGENTCORE_LOCAL_IAM_REFUSALS must be a whole number, such as 2, not "${refusals}".`);
  }
  return { iamRefusals: Number(refusals), failCreate: environment.AGENTCORE_LOCAL_FAIL_CREATE || undefined };
}

export class FaultInjector {
  private readonly refusalsSoFar = new Map<string, number>();

  constructor(private readonly faults: Faults) {}

  /** Throws if this attempt is to fail. Successive refusals take turns among the messages that AWS gives. */
  beforeCreate(type: string, name: string, iamRaces: string[]): void {
    if (name === this.faults.failCreate) {
      throw new CloudError(`InternalFailure: The local cloud was told to fail the creation of ${name}.`);
    }
    const key = `${type}::${name}`;
    const refusals = this.refusalsSoFar.get(key) ?? 0;
    if (iamRaces.length === 0 || refusals >= (this.faults.iamRefusals ?? 0)) return;
    this.refusalsSoFar.set(key, refusals + 1);
    throw new CloudError(iamRaces[refusals % iamRaces.length]);
  }
}
