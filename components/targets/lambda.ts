import type { ToolSpec } from "../../tree/tools";
import type { LambdaTarget } from "../../tree/tools/lambda";
import type { Owner } from "../context";
import { invokerOf } from "../gateway/invoker";
import { inputs } from "../inputs";
import { inlineTools } from "./inline-tools";
import { uploadSchema } from "./schema-object";
import type { Wiring } from "./wiring";

export function wireLambda(target: LambdaTarget, tool: ToolSpec, owner: Owner, gateway: Owner): Wiring {
  const { arn, grant, permit } = invokerOf(gateway, target.function, tool.name);
  const inlinePayloads = inlineTools(target.tools);
  const object = inlinePayloads ? undefined : uploadSchema(owner, target.tools);
  return {
    configuration: {
      mcp: { lambda: { lambdaArn: arn, toolSchema: { inlinePayloads: inputs(inlinePayloads), s3: object?.s3 } } },
    },
    grants: object ? [grant, object.grant] : [grant],
    prepare: permit,
  };
}
