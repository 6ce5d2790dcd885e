name: coffee
description: The quick start in Go
runtime: go

packages:
  agentcore: ../../provider
