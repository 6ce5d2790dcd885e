import { serve } from "@hono/node-server";
import { createApp } from "./app";

const app = createApp({ variables: process.env, folder: __dirname });

// AgentCore's contract fixes the address.
serve({ fetch: app.fetch, hostname: "0.0.0.0", port: 8080, overrideGlobalObjects: false });
