import type { Environment } from "../../tree/environment";
import type { Statement } from "../iam/statements";

/** How shipped code finds a resource that was made for it, and what its role needs to use it. */
export interface Supply {
  variables: Environment;
  grants: Statement[];
}
