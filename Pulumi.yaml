name: coffee
description: The quick start, a gateway with one tool
runtime: nodejs
main: examples/quick-start/index.ts
