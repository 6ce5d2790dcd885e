import pulumi
import pulumi_agentcore as agentcore

ai = agentcore.Ai(
    "shop",
    functions={"pricing": agentcore.FunctionArgs(handler="handlers/pricing.handler")},
    tools={"prices": agentcore.ToolArgs(function="pricing", tool_schema="./pricing.tools.json")},
)

pulumi.export("gatewayUrl", ai.gateways.apply(lambda gateways: gateways["default"].url))
