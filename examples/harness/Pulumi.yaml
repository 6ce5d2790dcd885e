name: harness
description: An agent and its tools, with no code of your own
runtime: nodejs
