name: coffee
description: The quick start in Java
runtime: java

packages:
  agentcore: ../../provider
