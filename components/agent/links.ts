import { LINK_VARIABLES, type Links, type SandboxLink } from "../../tree/agents/links";
import type { Environment } from "../../tree/environment";
import { type Later, defer, whenKnown } from "../../tree/later";
import type { MemorySpec } from "../../tree/memory";
import type { Context } from "../context";
import { gatewayOf } from "../gateway";
import { gatewayArnPattern, gatewayOwner } from "../gateway/name";
import { type Resource, type Statement, agentCore, allow } from "../iam/statements";
import { memoryOf } from "../memory";
import { memoryUserGrants } from "../memory/grants";
import { type SandboxKind, browserOf, codeInterpreterOf, sandboxArnPattern } from "../sandboxes";
import { idInArn } from "../scope";

/** How an agent finds something that it was given, and what lets it use it. */
interface Link {
  environment: Environment;
  grants: Statement[];
}

interface SandboxUse {
  kind: SandboxKind;
  variable: string;
  /** The id of AWS's own. */
  builtIn: string;
  grants(arn: Resource): Statement[];
}

const BROWSER: SandboxUse = {
  kind: "browser",
  variable: LINK_VARIABLES.browser,
  builtIn: "aws.browser.v1",
  grants: (arn) => [
    allow(agentCore("GetBrowserSession", "StartBrowserSession", "StopBrowserSession", "UpdateBrowserStream"), [arn]),
    // IAM has no resource type for these.
    allow(agentCore("ConnectBrowserAutomationStream", "ConnectBrowserLiveViewStream", "ListBrowserSessions"), ["*"]),
  ],
};

const INTERPRETER_ACTIONS = agentCore(
  "GetCodeInterpreterSession",
  "InvokeCodeInterpreter",
  "ListCodeInterpreterSessions",
  "StartCodeInterpreterSession",
  "StopCodeInterpreterSession",
);

const INTERPRETER: SandboxUse = {
  kind: "code-interpreter",
  variable: LINK_VARIABLES.codeInterpreter,
  builtIn: "aws.codeinterpreter.v1",
  grants: (arn) => [allow(INTERPRETER_ACTIONS, [arn])],
};

export function linksOf({ gateway, memory, browser, codeInterpreter }: Links, context: Context): Link[] {
  return [
    ...(gateway ? [gatewayLink(gateway, context)] : []),
    ...(memory ? [memoryLink(memory, context)] : []),
    sandboxLink(browser, BROWSER, context, (spec) => defer(browserOf(spec, context).browserId)),
    sandboxLink(codeInterpreter, INTERPRETER, context, (spec) =>
      defer(codeInterpreterOf(spec, context).codeInterpreterId),
    ),
  ];
}

function gatewayLink(gateway: NonNullable<Links["gateway"]>, context: Context): Link {
  const { url, arn } =
    "key" in gateway
      ? {
          url: defer<string>(gatewayOf(gateway, context).url),
          arn: gatewayArnPattern(gateway, gatewayOwner(gateway, context)),
        }
      : gateway;
  return { environment: { [LINK_VARIABLES.gateway]: url }, grants: [allow(agentCore("InvokeGateway"), [arn])] };
}

function memoryLink(memory: MemorySpec, context: Context): Link {
  return {
    environment: { [LINK_VARIABLES.memory]: defer(memoryOf(memory, context).memoryId) },
    grants: memoryUserGrants(memory, context),
  };
}

function sandboxLink<Spec extends { key: string }>(
  link: SandboxLink<Spec>,
  { kind, variable, builtIn, grants }: SandboxUse,
  context: Context,
  idOf: (spec: Spec) => Later<string>,
): Link {
  if (typeof link === "boolean") {
    const arn: Resource = ({ partition }) => `arn:${partition}:bedrock-agentcore:*:aws:${kind}/${builtIn}`;
    return { environment: {}, grants: link ? grants(arn) : [] };
  }
  if ("arn" in link) return { environment: { [variable]: whenKnown(link.arn, idInArn) }, grants: grants(link.arn) };
  return { environment: { [variable]: idOf(link) }, grants: grants(sandboxArnPattern(kind, link.key, context)) };
}
