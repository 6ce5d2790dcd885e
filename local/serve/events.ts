/** What happens in the data plane, for a person to watch. A `gateway` is its key; a `source` is a logical name. */
export type ServeEvent =
  /** A tool call ended. `error` is the real cause, even where the gateway hides it from the caller. */
  | { type: "call"; gateway: string; tool: string; milliseconds: number; error?: string }
  /** An agent began its answer. */
  | { type: "invocation"; agent: string; path: string; milliseconds: number; status: number }
  /** An authorizer turned a request away. */
  | { type: "refusal"; gateway: string; status: number; reason: string }
  /** Deployed code printed a line. */
  | { type: "log"; source: string; stream: "stdout" | "stderr"; line: string }
  | { type: "warning"; message: string };

export type Emit = (event: ServeEvent) => void;
