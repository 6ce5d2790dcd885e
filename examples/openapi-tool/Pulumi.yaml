name: weather
description: An HTTP API as tools, with its key in the token vault
runtime: nodejs
