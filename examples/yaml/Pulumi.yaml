name: coffee
description: The quick start in Pulumi YAML
runtime: yaml

packages:
  agentcore: ../../provider

resources:
  shop:
    type: agentcore:Ai
    properties:
      functions:
        pricing:
          handler: handlers/pricing.handler
      tools:
        prices:
          function: pricing
          toolSchema: ./pricing.tools.json

outputs:
  gatewayUrl: ${shop.gateways["default"].url}
