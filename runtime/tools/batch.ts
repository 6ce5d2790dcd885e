import { messageOf, redact } from "../errors";
import type { Call } from "./call";

/** What became of the items of a batch, by name. One item's failure loses none of the others, which were paid for. */
export class Batch {
  private readonly links: Record<string, string>[] = [];
  private readonly failures: { name: string; error: string }[] = [];
  private readonly pending: object[] = [];

  constructor(private readonly call: Call) {}

  succeed(name: string, link: string): void {
    this.links.push({ [name]: link });
  }

  fail(name: string, error: unknown): void {
    this.failures.push({ name, error: redact(messageOf(error), this.call.settings) });
  }

  leavePending(task: object): void {
    this.pending.push(task);
  }

  /** Throws if every item failed. */
  result(): object {
    const { links, failures, pending } = this;
    if (links.length + pending.length === 0) {
      throw new Error(failures.map(({ name, error }) => `${name}: ${error}`).join("\n"));
    }
    const isWhole = failures.length + pending.length === 0;
    return {
      status: isWhole ? "success" : links.length > 0 ? "partial_success" : "pending",
      success_list: links,
      error_list: failures.map(({ name }) => name),
      error_details: failures,
      ...(pending.length > 0 && { pending_list: pending }),
    };
  }
}
