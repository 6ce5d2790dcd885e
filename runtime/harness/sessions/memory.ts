import { createHash } from "node:crypto";
import {
  BedrockAgentCoreClient,
  CreateEventCommand,
  type Event,
  ListEventsCommand,
  type PayloadType,
  ResourceNotFoundException,
} from "@aws-sdk/client-bedrock-agentcore";
import { MAX_TURNS, type Session, type Store, type Turn, startOf } from "./index";

/** AgentCore takes messages of up to 100 KB. */
const MAX_MESSAGE_CHARACTERS = 30_000;

/**
 * Keeps each turn as one event of AgentCore Memory. Its prompt and answer are there for the memory's strategies to
 * learn from, and the whole turn is in a blob.
 */
export function memoryStore(memoryId: string): Store {
  const client = new BedrockAgentCoreClient();
  const failing = (what: string) => (cause: unknown) => {
    throw new Error(`The session could not be ${what} the agent's memory`, { cause });
  };
  return {
    async read(session) {
      const events: Event[] = [];
      let nextToken: string | undefined;
      // AgentCore lists the newest first.
      do {
        const query = { memoryId, ...idsOf(session), includePayloads: true, maxResults: MAX_TURNS, nextToken };
        const page = await client
          .send(new ListEventsCommand(query), { abortSignal: session.signal })
          // A new actor may count as not found. If the memory itself is missing, saving the turn says so.
          .catch((error) => (error instanceof ResourceNotFoundException ? undefined : failing("read from")(error)));
        events.push(...(page?.events ?? []));
        nextToken = page?.nextToken;
      } while (nextToken && events.length < MAX_TURNS);
      return events
        .reverse()
        .flatMap(({ payload = [] }) => payload)
        .flatMap(({ blob }) => (typeof blob === "string" ? [JSON.parse(blob) as Turn] : []));
    },
    async append(session, turn) {
      const payload = [message("USER", turn.prompt), message("ASSISTANT", turn.output), { blob: JSON.stringify(turn) }];
      const event = { memoryId, ...idsOf(session), eventTimestamp: new Date(), payload };
      await client.send(new CreateEventCommand(event), { abortSignal: session.signal }).catch(failing("saved to"));
    },
  };
}

const message = (role: "USER" | "ASSISTANT", text: string): PayloadType => ({
  conversational: { role, content: { text: startOf(text, MAX_MESSAGE_CHARACTERS) } },
});

const hashOf = (...parts: string[]): string => createHash("sha256").update(JSON.stringify(parts)).digest("hex");

/** A user's id stays readable where AgentCore takes it. Those are shorter than a hash, so the two never meet. */
function idsOf({ agent, user, session }: Session): { actorId: string; sessionId: string } {
  return { actorId: /^[A-Za-z0-9][\w-]{0,62}$/.test(user) ? user : hashOf(user), sessionId: hashOf(agent, session) };
}
