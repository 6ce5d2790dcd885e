name: builtin-tools
description: Tools by name, with a key in Secrets Manager and a bucket for generated images
runtime: nodejs
