import { CloudError } from "./resources/errors";

/** Failures that the local cloud stages on request, to show how a deployment copes. */
export interface Faults {
  /** How many times to refuse each create that AWS is known to refuse while IAM propagates. */
  iamRefusals?: number;
  /** The resources whose create fails, each as its logical name or, because names repeat, as `<type>::<name>`. */
  failCreate?: string[];
}

export function faultsFromEnvironment(environment: Record<string, string | undefined>): Faults {
  const refusals = environment.AGENTCORE_LOCAL_IAM_REFUSALS || "0";
  if (!/^\d+$/.test(refusals)) {
    throw new CloudError(`AGENTCORE_LOCAL_IAM_REFUSALS must be a whole number, such as 2, not "${refusals}".`);
  }
  return { iamRefusals: Number(refusals), failCreate: environment.AGENTCORE_LOCAL_FAIL_CREATE?.split(",") };
}

export class FaultInjector {
  private readonly refusalsSoFar = new Map<string, number>();

  constructor(private readonly faults: Faults) {}

  /** Throws if this attempt is to fail. Successive refusals take turns among the messages that AWS gives. */
  beforeCreate(type: string, name: string, iamRaces: string[]): void {
    const key = `${type}::${name}`;
    const doomed = this.faults.failCreate?.find((entry) => entry === name || entry === key);
    if (doomed) throw new CloudError(`InternalFailure: The local cloud was told to fail the creation of ${doomed}.`);
    const refusals = this.refusalsSoFar.get(key) ?? 0;
    if (iamRaces.length === 0 || refusals >= (this.faults.iamRefusals ?? 0)) return;
    this.refusalsSoFar.set(key, refusals + 1);
    throw new CloudError(iamRaces[refusals % iamRaces.length]);
  }
}
