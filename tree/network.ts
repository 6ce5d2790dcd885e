import type { InterpreterNetwork as Network } from "./generated/types";
import type { Site } from "./site";

export interface NetworkSpec {
  mode: NonNullable<Network["mode"]>;
  vpc?: Required<Pick<Network, "subnets" | "securityGroups">>;
}

export function readNetwork(
  network: Network | undefined,
  site: Site,
  usual: NetworkSpec["mode"] = "PUBLIC",
): NetworkSpec {
  const { subnets, securityGroups, mode = (subnets ?? securityGroups) ? "VPC" : usual } = network ?? {};
  if (mode !== "VPC") {
    if (subnets ?? securityGroups)
      site.error(`the mode ${mode} would ignore subnets and security groups. Set mode to VPC, or remove them.`);
    return { mode };
  }
  if (subnets && securityGroups) return { mode, vpc: { subnets, securityGroups } };
  site.error("a VPC needs both subnets and securityGroups, with 1 to 16 of each.");
  return { mode };
}
