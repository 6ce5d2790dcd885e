name: bookshop
description: An open gateway, a private one and an agent, from a tree file
runtime: nodejs
