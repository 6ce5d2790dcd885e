name: coffee
description: The quick start in Python
runtime:
  name: python
  options:
    toolchain: pip
    virtualenv: .venv

packages:
  agentcore: ../../provider
