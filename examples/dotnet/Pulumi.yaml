name: coffee
description: The quick start in C#. It has never been compiled or run.
runtime: dotnet

packages:
  agentcore: ../../provider
