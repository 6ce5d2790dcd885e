import { type Deferred, type Later, defer } from "../later";
import type { Site } from "../site";

export type EntrySection = "functions" | "gateways" | "agents" | "memory" | "browsers" | "codeInterpreters";

/** A resource of the tree, as one of Serverless's logical ids names it. */
export interface Generated {
  section: EntrySection;
  key: string;
  /** Something that belongs to the entry, in place of the entry's own resource. */
  part?: { kind: "role" } | { kind: "memory" | "memoryRole" } | { kind: "target" | "endpoint"; key: string };
}

export type Attribute = "arn" | "id" | "name" | "url";

export type Request =
  | { kind: "scope"; part: "partition" | "region" | "account" }
  /** Answered by nothing if the parameter does not exist. */
  | { kind: "parameter"; name: string; region?: string; raw: boolean; decrypt: boolean }
  | { kind: "secret"; value: Later<string> }
  | ({ kind: "resource"; attribute: Attribute } & Generated);

/** A value that a file asks of its deployment. */
export interface Lookup {
  request: Request;
  /** Where it was first asked for. */
  site?: Site;
  /** What deferred values wait for. It stays pending where nothing is deployed. */
  answer: Promise<unknown>;
  supply(answer: unknown): void;
}

/** Stands for an SSM parameter where there is no AWS to ask. It passes for text, a URL, and each part of a JSON value. */
export const UNREAD_PARAMETER = "https://ssm.invalid/.well-known/openid-configuration";

export class Lookups {
  private readonly byRequest = new Map<unknown, Lookup>();

  get all(): Lookup[] {
    return [...this.byRequest.values()];
  }

  ask<T = string>(request: Request, site?: Site): Deferred<T> {
    const identity = request.kind === "secret" ? request : JSON.stringify(request);
    let lookup = this.byRequest.get(identity);
    if (!lookup) {
      let supply!: Lookup["supply"];
      const answer = new Promise((resolve) => (supply = resolve));
      this.byRequest.set(identity, (lookup = { request, site, answer, supply }));
    }
    return defer(lookup.answer);
  }

  secret(value: Later<string>): Deferred<string> {
    return this.ask({ kind: "secret", value });
  }
}

/** Serverless reads a secure value that holds a JSON object as that object. */
export function parseSecureValue(text: string): unknown {
  try {
    return text.startsWith("{") ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}
