import { DEPLOYMENT_VARIABLES, type Settings, findBuiltin, splitNames } from "../catalogue";
import { fileSaver } from "../files";
import { loadSettings } from "../settings";
import { callBuiltin } from "../tools";

interface LambdaContext {
  functionName: string;
  awsRequestId: string;
  clientContext?: { custom?: { bedrockAgentCoreToolName?: string } };
  getRemainingTimeInMillis(): number;
}

/** Time kept back to answer in, before Lambda stops the function. */
const MARGIN_MS = 2000;

let settings: Settings | undefined;

/** Answers a gateway's call of one of the deployment's tools. */
export async function handler(input: unknown, context: LambdaContext): Promise<object> {
  const name = context.clientContext?.custom?.bedrockAgentCoreToolName?.split("___").at(-1) ?? "";
  const deployed = splitNames(process.env[DEPLOYMENT_VARIABLES.tools] ?? "");
  const tool = deployed.includes(name) && findBuiltin(name);
  if (!tool) throw new Error(`This function answers a gateway's calls of ${deployed.join(", ")}, not "${name}".`);
  settings ??= await loadSettings(process.env);
  return callBuiltin(tool, input, {
    settings,
    agent: context.functionName,
    // A gateway does not say who is calling, so no two calls may share a sandbox.
    user: "gateway",
    session: context.awsRequestId,
    saveFile: fileSaver(settings),
    deadline: Date.now() + context.getRemainingTimeInMillis() - MARGIN_MS,
  });
}
