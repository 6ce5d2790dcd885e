module coffee

go 1.25

require (
	example.com/pulumi-agentcore/sdk/go v0.0.0
	github.com/pulumi/pulumi/sdk/v3 v3.246.0
)

replace example.com/pulumi-agentcore/sdk/go => ./sdks/agentcore
