import { stripVTControlCharacters } from "node:util";
import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPError } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { type Tool, UrlElicitationRequiredError } from "@modelcontextprotocol/sdk/types.js";
import { messageOf } from "../../local/serve/errors";
import { parseJson } from "../../local/serve/http";
import { Failure } from "../failure";
import { WrongUsage } from "../usage";
import type { Endpoint } from "./endpoint";
import { callTool, listTools, textOf, withClient } from "./gateway";
import { readInput } from "./input";
import { type AccessOptions, withEndpoints } from "./locate";
import { refusal } from "./refusal";

export interface ClientOptions extends AccessOptions {
  json?: boolean;
}

export function tools(gateway: string | undefined, options: ClientOptions): Promise<void> {
  return withEndpoints("gateways", gateway, options, async (endpoints) => {
    const listings = await listingsOf(endpoints);
    const asJson = listings.flatMap(({ endpoint, tools }) => tools.map((tool) => ({ ...tool, gateway: endpoint.key })));
    const asText = listings.flatMap(({ endpoint, tools }) =>
      listings.length > 1
        ? [`${endpoint.key}:`, ...tools.map((tool) => describe(tool, "  "))]
        : tools.map((tool) => describe(tool, "")),
    );
    console.log(options.json ? JSON.stringify(asJson, null, 2) : stripVTControlCharacters(asText.join("\n")));
  });
}

function describe({ name, description = "", inputSchema }: Tool, indent: string): string {
  const parameters = Object.entries(inputSchema.properties ?? {}).map(
    ([key, schema]) =>
      `${key}${inputSchema.required?.includes(key) ? "" : "?"}: ${(schema as { type?: string }).type ?? "any"}`,
  );
  const summary = description.trim().split("\n")[0];
  return `${indent}${name}(${parameters.join(", ")})${summary ? `\n${indent}  ${summary}` : ""}`;
}

/** `words` are `[gateway] <tool> [arguments]`. */
export async function call(words: string[], options: ClientOptions): Promise<void> {
  const hasArguments = words.length === 3 || (words.length === 2 && !/^\w[\w.-]*$/.test(words[1] ?? ""));
  const [name = "", gateway, ...excess] = words.slice(0, hasArguments ? -1 : undefined).reverse();
  if (excess.length > 0) throw new WrongUsage("there are too many arguments. Put the tool's JSON in single quotes.");
  const args = parseJson(hasArguments ? await readInput(words.at(-1) ?? "") : "{}");
  if (typeof args !== "object" || args === null || Array.isArray(args)) {
    throw new Failure(`the tool's arguments must be a JSON object, such as '{"item":"espresso"}'.`);
  }
  await withEndpoints("gateways", gateway, options, async (endpoints) => {
    const result = await using(await gatewayWith(name, endpoints), (client) =>
      callTool(client, name, { ...args }, ({ progress, message }) => console.error(message ?? `progress: ${progress}`)),
    );
    if (options.json) console.log(JSON.stringify(result, null, 2));
    else if (!result.isError) console.log(textOf(result));
    if (result.isError) throw new Failure(`${name} failed: ${textOf(result)}`);
  });
}

/** The first gateway that has the tool. */
async function gatewayWith(name: string, endpoints: Endpoint[]): Promise<Endpoint> {
  if (endpoints.length === 1) return endpoints[0] as Endpoint;
  const found = (await listingsOf(endpoints)).filter(({ tools }) => tools.some((tool) => tool.name === name));
  if (!found[0]) throw new Failure(`no gateway has the tool "${name}". \`tools\` lists them.`);
  if (found.length > 1) console.error(`Several gateways have this tool. Using "${found[0].endpoint.key}".`);
  return found[0].endpoint;
}

function listingsOf(endpoints: Endpoint[]): Promise<{ endpoint: Endpoint; tools: Tool[] }[]> {
  return Promise.all(endpoints.map(async (endpoint) => ({ endpoint, tools: await using(endpoint, listTools) })));
}

function using<Result>(endpoint: Endpoint, use: (client: Client) => Promise<Result>): Promise<Result> {
  return withClient(endpoint, use).catch((error: unknown) => {
    if (error instanceof UrlElicitationRequiredError) {
      throw new Failure(`the tool needs your consent. Give it at ${error.elicitations[0]?.url}, then call it again.`);
    }
    if (!(error instanceof StreamableHTTPError)) throw new Failure(messageOf(error));
    throw refusal(endpoint, error.code ?? 0, error.message.replace(/^.*?endpoint: /, ""));
  });
}
