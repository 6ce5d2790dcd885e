name: concierge
description: An agent with memory that calls tools through a private gateway
runtime: nodejs
