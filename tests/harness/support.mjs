import { afterEach, beforeEach } from "mocha";
import { createApp } from "../../dist/runtime/harness/app.js";
import { folderWith } from "../support/folders.mjs";
import { PUBLIC_ADDRESS, internet } from "../support/internet.mjs";
import { chatModel, invocation, postJson } from "../support/models.mjs";

export const MODEL_KEY = "the-deployments-key";

const VARIABLES = {
  HARNESS_NAME: "helper",
  MODEL_NAME: "scripted",
  MODEL_PROVIDER: "openai",
  MODEL_API_BASE: "https://model.internal/v1",
  MODEL_API_KEY: MODEL_KEY,
};

const resolve = (hostname) => [hostname.endsWith(".internal") ? "10.0.0.7" : PUBLIC_ADDRESS];

export const skillText = (name) => `---\nname: ${name}\ndescription: About ${name}.\n---\nFollow ${name}.\n`;

/**
 * Call inside `describe`. Gives a function that starts the server in this process. Every socket that it opens leads
 * to one loopback server, where `hosts` answer by name and the scripted model answers for the rest. Names that end in
 * `.internal` resolve to a private address.
 */
export function harnessEachTest() {
  const { warn, error } = console;
  const worlds = [];
  let logged;
  beforeEach(() => {
    logged = [];
    console.warn = console.error = (line) => logged.push(String(line));
  });
  afterEach(() => {
    Object.assign(console, { warn, error });
    for (const world of worlds.splice(0)) world.close();
  });
  return async (variables, { hosts = {}, files } = {}) => {
    const world = await internet(
      (request, reply) => (hosts[request.headers.host] ?? chatModel)(request, reply),
      resolve,
    );
    worlds.push(world);
    const folder = folderWith({ "settings.json": {}, ...files });
    const app = createApp({ variables: { ...VARIABLES, ...variables }, folder, network: world.network });
    const post = (path, body, options) => postJson(path, body, { send: app.request, ...options });
    const sentTo = (host) => world.requests.filter(({ headers }) => headers.host === host);
    return {
      ...{ app, world, logged, post, sentTo },
      invoke: (...args) => post("/harness/invoke", invocation(...args)),
      lastAsked: () => sentTo("model.internal").at(-1),
    };
  };
}
