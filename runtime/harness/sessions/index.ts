import type { ModelMessage } from "ai";
import { LRUCache } from "lru-cache";
import type { Call } from "../../tools/call";

/** A prompt, and all that the model and its tools made of it. */
export interface Turn {
  prompt: string;
  output: string;
  messages: ModelMessage[];
}

export type Session = Pick<Call, "agent" | "user" | "session" | "signal">;

export interface Store {
  /** The latest turns, oldest first. */
  read(session: Session): Promise<Turn[]>;
  append(session: Session, turn: Turn): Promise<void>;
}

export const MAX_TURNS = 50;
const MAX_HISTORY_CHARACTERS = 300_000;
const MAX_TURN_CHARACTERS = 100_000;

const keyOf = ({ user, session }: Session): string => JSON.stringify([user, session]);
const sizeOf = (value: unknown): number => JSON.stringify(value).length;

export class Sessions {
  /** For each busy session, the end of its queue. */
  private readonly queues = new Map<string, Promise<unknown>>();

  constructor(private readonly store: Store) {}

  /** Runs `answer` once the session's earlier turns have ended, and keeps its turn if it succeeds. */
  takeTurn(session: Session, answer: (history: ModelMessage[]) => Promise<Turn>): Promise<Turn> {
    const key = keyOf(session);
    const result = Promise.resolve(this.queues.get(key)).then(async () => {
      session.signal.throwIfAborted();
      const turn = await answer(latest(await this.store.read(session)).flatMap(messagesOf));
      await this.store.append(session, shortened(turn));
      return turn;
    });
    const leave = (): boolean => this.queues.get(key) === end && this.queues.delete(key);
    const end: Promise<unknown> = result.then(leave, leave);
    this.queues.set(key, end);
    return result;
  }
}

/** Keeps sessions in this process, and forgets those that were used least recently. */
export function processStore(): Store {
  const sessions = new LRUCache<string, Turn[]>({ max: 10_000, maxSize: 100_000_000, sizeCalculation: sizeOf });
  const turnsOf = (session: Session): Turn[] => sessions.get(keyOf(session)) ?? [];
  return {
    read: async (session) => turnsOf(session),
    append: async (session, turn) => void sessions.set(keyOf(session), latest([...turnsOf(session), turn])),
  };
}

const messagesOf = ({ prompt, messages }: Turn): ModelMessage[] => [{ role: "user", content: prompt }, ...messages];

/** Whole turns are dropped, so that no tool's result loses its call. */
function latest(turns: Turn[]): Turn[] {
  const recent = turns.slice(-MAX_TURNS);
  let size = 0;
  return recent.slice(recent.findLastIndex((turn) => (size += sizeOf(messagesOf(turn))) > MAX_HISTORY_CHARACTERS) + 1);
}

/** Of a turn that would crowd out the others, only the start of the prompt and of the answer is kept. */
function shortened(turn: Turn): Turn {
  if (sizeOf(messagesOf(turn)) <= MAX_TURN_CHARACTERS) return turn;
  const output = startOf(turn.output, MAX_TURN_CHARACTERS / 2);
  const prompt = startOf(turn.prompt, MAX_TURN_CHARACTERS - output.length);
  return { prompt, output, messages: [{ role: "assistant", content: output }] };
}

/** Never ends in half a character, which APIs refuse. */
export const startOf = (text: string, length: number): string => text.slice(0, length).replace(/[\ud800-\udbff]$/, "");
