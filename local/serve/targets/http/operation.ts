export type Schema = Record<string, unknown>;

/** One argument of a tool, and its place in the HTTP request. */
export interface Field {
  argument: string;
  /** Its name in the request. */
  name: string;
  /** `body` is one property of the body, `payload` is all of it, and `headers` is a map under the prefix `name`. */
  in: "server" | "path" | "query" | "header" | "headers" | "cookie" | "body" | "payload";
  schema: Schema;
  required?: boolean;
  /** Joins a list in the query. Without it, the parameter is repeated. */
  separator?: string;
  encode?: (value: unknown) => unknown;
}

/** An operation of any kind of API description. */
export interface Operation {
  name: string;
  description: string;
  method: string;
  /** An absolute URL, with a `{name}` for each `server` field. */
  server: string;
  /** With a `{name}` for each `path` field, or `{name+}` for several segments. It may end in a fixed query. */
  path: string;
  fields: Field[];
  body?: {
    mediaType: string;
    /** Whether an empty object is sent when no argument belongs in the body. */
    required?: boolean;
    /** Whether the arguments that no field names belong in the body. */
    open?: boolean;
  };
}

/** The most named schemas that are written out for one tool. Any further one accepts every value. */
export const MAX_EXPANSIONS = 100;
