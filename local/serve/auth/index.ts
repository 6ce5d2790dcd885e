import { NotSimulated } from "../errors";
import type { Authorizer } from "./verdict";

/** Each authorizer's libraries load when it is first needed. */
export const authorize: Authorizer = async (plane, request, guarded) => {
  switch (plane.enforcesAuth ? guarded.authorizerType : "NONE") {
    case "NONE":
      return { kind: "anonymous" };
    case "AUTHENTICATE_ONLY":
      return (await import("./sigv4.js")).authenticate(plane, request, guarded);
    case "AWS_IAM":
      return (await import("./sigv4.js")).authorizeIam(plane, request, guarded);
    case "CUSTOM_JWT":
      return (await import("./jwt.js")).authorizeJwt(plane, request, guarded);
    default:
      throw new NotSimulated(`The local cloud has no ${guarded.authorizerType} authorizer.`);
  }
};
