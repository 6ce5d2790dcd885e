import type { bedrock } from "@pulumi/aws/types/input";
import type * as pulumi from "@pulumi/pulumi";
import type { Dependencies } from "../context";
import type { Statement } from "../iam/statements";

/** What one kind of target contributes to its gateway. */
export interface Wiring {
  configuration: bedrock.AgentcoreGatewayTargetTargetConfiguration;
  /** Takes the place of the tool's own. */
  description?: pulumi.Output<string>;
  /** What the gateway's role must be allowed. */
  grants: Statement[];
  /** Creates what else must exist before the target, once the gateway's role does. */
  prepare?(roleArn: pulumi.Output<string>): Dependencies;
}
