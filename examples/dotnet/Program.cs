// Written from the schema. It has never been compiled or run.
using System.Collections.Generic;
using Pulumi;
using Pulumi.AgentCore;
using Pulumi.AgentCore.Inputs;

return await Deployment.RunAsync(() =>
{
    var ai = new Ai("shop", new AiArgs
    {
        Functions = { ["pricing"] = new FunctionArgs { Handler = "handlers/pricing.handler" } },
        Tools = { ["prices"] = new ToolArgs { Function = "pricing", ToolSchema = "./pricing.tools.json" } },
    });

    return new Dictionary<string, object?>
    {
        ["gatewayUrl"] = ai.Gateways.Apply(gateways => gateways["default"].Url),
    };
});
