import type * as pulumi from "@pulumi/pulumi";
import type { Tags } from "../../tree/reading";
import type { Telemetry } from "../../tree/telemetry";
import type { NamedResource } from "../children";
import type { Owner } from "../context";
import type * as deliveries from "./deliveries";

/** Delivers the logs and traces of a gateway, runtime or memory, if it asks for any. Returns the log group. */
export function deliverTelemetry(
  owner: Owner,
  { telemetry, tags }: { telemetry: Telemetry; tags?: Tags },
  arn: pulumi.Output<string>,
): NamedResource | undefined {
  if (!telemetry.logs?.requests && !telemetry.tracing) return undefined;
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- Few trees need it.
  return (require("./deliveries") as typeof deliveries).createDeliveries({ owner, arn, tags }, telemetry);
}
