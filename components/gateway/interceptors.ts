import type { bedrock } from "@pulumi/aws/types/input";
import type { InterceptorSpec } from "../../tree/interceptors";
import type { Owner } from "../context";
import { type Invoker, invokerOf } from "./invoker";

interface Interceptor extends Invoker {
  configuration: bedrock.AgentcoreGatewayInterceptorConfiguration;
}

export function planInterceptor(
  { points, passRequestHeaders, function: link }: InterceptorSpec,
  gateway: Owner,
): Interceptor {
  // No target's name holds an underscore.
  const invoker = invokerOf(gateway, link, `interceptor_${points.join("_").toLowerCase()}`);
  const configuration = {
    interceptionPoints: points,
    interceptor: { lambda: { arn: invoker.arn } },
    inputConfiguration: { passRequestHeaders },
  };
  return { ...invoker, configuration };
}
