package main

import (
	"example.com/pulumi-agentcore/sdk/go/agentcore"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		ai, err := agentcore.NewAi(ctx, "shop", &agentcore.AiArgs{
			Functions: map[string]agentcore.FunctionArgs{
				"pricing": {Handler: "handlers/pricing.handler"},
			},
			Tools: map[string]agentcore.ToolArgs{
				"prices": {Function: pulumi.String("pricing"), ToolSchema: pulumi.String("./pricing.tools.json")},
			},
		})
		if err != nil {
			return err
		}
		ctx.Export("gatewayUrl", ai.Gateways.MapIndex(pulumi.String("default")).Url())
		return nil
	})
}
