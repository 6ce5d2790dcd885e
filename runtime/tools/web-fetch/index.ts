import { once } from "node:events";
import path from "node:path";
import { Worker } from "node:worker_threads";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { INTERNET, type Network } from "../../network";
import { createPublicFetch } from "../../network/public-fetch";
import { type Call, untilAborted } from "../call";
import { download } from "./download";
import type { Extracted, Extraction } from "./extract-worker";

interface Page {
  url: string;
  title: string | null;
  content: string;
  truncated: boolean;
}

interface Client {
  fetch: typeof fetch;
  pages: LRUCache<string, Page>;
}

const MAX_CHARACTERS = 200_000;
const MAX_TITLE_CHARACTERS = 500;
const MAX_REDIRECTS = 3;
const CACHE = { max: 128, ttl: 15 * 60_000 };
const PARSER_MEMORY_MB = 512;

/** A model may ask for any number of pages at once, and each takes a download's memory and then a thread's. */
const fourAtATime = pLimit(4);

const clients = new WeakMap<Network, Client>();

function clientOf(network: Network): Client {
  const client = clients.get(network) ?? { fetch: createPublicFetch(network), pages: new LRUCache(CACHE) };
  clients.set(network, client);
  return client;
}

export async function webFetch(
  input: { url: string; extract_mode: string; max_chars: number },
  { network = INTERNET, signal }: Call,
): Promise<Page> {
  const client = clientOf(network);
  const asText = input.extract_mode === "text";
  const limit = Math.min(Math.max(input.max_chars, 1), MAX_CHARACTERS);
  const key = JSON.stringify([input.url, asText, limit]);
  const known = client.pages.get(key);
  if (known) return known;

  const page = await untilAborted(signal, () =>
    fourAtATime(readPage, client, { url: input.url, asText, limit }, signal),
  );
  client.pages.set(key, page);
  return page;
}

async function readPage(
  client: Client,
  { url, asText, limit }: { url: string; asText: boolean; limit: number },
  signal: AbortSignal,
): Promise<Page> {
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const body = await download(client.fetch, url, signal);
    const found = "redirect" in body ? body : await extract({ ...body, url, asText }, signal);
    if ("redirect" in found) {
      url = new URL(found.redirect, url).href;
      continue;
    }
    const content = startOf(found.content, limit);
    const truncated = found.content.length > limit || ("truncated" in body && body.truncated);
    return { url, title: startOf(found.title ?? "", MAX_TITLE_CHARACTERS) || null, content, truncated };
  }
  throw new Error(`The page redirects more than ${MAX_REDIRECTS} times.`);
}

/** A copy, since a slice would keep the whole text alive in the cache. */
const startOf = (text: string, length: number): string => Buffer.from(text.slice(0, length)).toString();

/** Parses in a thread, which can be stopped: a crafted page or PDF can keep a parser busy for minutes. */
async function extract(workerData: Extraction, signal: AbortSignal): Promise<Extracted> {
  const resourceLimits = { maxOldGenerationSizeMb: PARSER_MEMORY_MB };
  const worker = new Worker(path.join(__dirname, "extract-worker.js"), { workerData, resourceLimits });
  try {
    const [extracted] = await once(worker, "message", { signal });
    return extracted;
  } catch (error) {
    signal.throwIfAborted();
    throw new Error("The content cannot be read", { cause: error });
  } finally {
    await worker.terminate();
  }
}
