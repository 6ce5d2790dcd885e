import { iamArn } from "../../resources/arns";
import type { Exchange } from "./exchange";

/** The role or user that signed a request. */
export function iamArnOf({ caller, plane }: Exchange): string | undefined {
  if (caller.kind === "developer") return iamArn(plane.store.place, "user/local");
  return caller.kind === "role" ? caller.roleArn : undefined;
}

/** Rules and limits see every claim as text. */
export function claimText(claim: unknown): string | undefined {
  return typeof claim === "string" ? claim : JSON.stringify(claim);
}
