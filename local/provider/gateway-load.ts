import { setTimeout as sleep } from "node:timers/promises";
import { refuse } from "../resources/errors";

const MAX_OPERATIONS = 5;

/** Long enough for operations that the engine starts together to overlap, as they do on AWS. */
const OPERATION_MILLISECONDS = 100;

/** The target operations under way on each gateway, of which AWS allows only a few at once. */
export class GatewayLoad {
  private readonly running = new Map<string, number>();

  async run<Result>(gatewayId: string, operation: () => Result): Promise<Result> {
    if (this.count(gatewayId) >= MAX_OPERATIONS) {
      refuse("ThrottlingException", `Rate exceeded: a gateway takes ${MAX_OPERATIONS} target operations at a time.`);
    }
    this.running.set(gatewayId, this.count(gatewayId) + 1);
    try {
      await sleep(OPERATION_MILLISECONDS);
      return operation();
    } finally {
      this.running.set(gatewayId, this.count(gatewayId) - 1);
    }
  }

  private count(gatewayId: string): number {
    return this.running.get(gatewayId) ?? 0;
  }
}
