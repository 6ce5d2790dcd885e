import { EVENT_ID, type Event, getScalarValue, parseEvents } from "js-yaml";
import { MAX_DEPTH } from "./limits";
import type { Path } from "./problems";

/** Where a value stands in a file. */
export interface Position {
  line: number;
  /** A scalar as it was written: `1.10` where its value is 1.1. */
  written?: string;
  /** An entry of a map whose key has no colon, such as `b` in `{ key: a,b }`. */
  lacksColon?: boolean;
  children?: Map<string, Position>;
  /** A short form such as `!Join […]`, which is read as a map with one key. This is its value. */
  argument?: Position;
}

export function positionAt(root: Position, path: Path): Position {
  let position = root;
  for (const step of path) {
    const child = position.argument ?? position.children?.get(String(step));
    if (!child) return { line: position.line };
    position = child;
  }
  return position;
}

/** A number as text: as it was written, if that is known. */
export const digitsOf = (value: number, written: string | undefined): string =>
  written !== undefined && Number(written) === value ? written : String(value);

const COLON = /["']?\s*:/y;

/** Maps out valid YAML. An entry of a map is on the line of its key. */
export function indexPositions(text: string): Position {
  const events = parseEvents(text, { maxDepth: MAX_DEPTH });
  const anchors = new Map<string, Position>();
  let next = 0;
  let line = 1;
  let scanned = 0;

  function lineAt(offset: number): number {
    for (; scanned < offset; scanned++) if (text[scanned] === "\n") line++;
    return line;
  }

  function readNode(): Position {
    const event = events[next++] as Exclude<Event, { type: typeof EVENT_ID.DOCUMENT | typeof EVENT_ID.POP }>;
    const anchor = text.slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.ALIAS) return { ...anchors.get(anchor), line: lineAt(event.anchorStart) };
    const plain =
      event.type === EVENT_ID.SCALAR
        ? { line: lineAt(event.valueStart), written: getScalarValue(text, event) }
        : { line: lineAt(event.start), children: readChildren(event.type === EVENT_ID.MAPPING) };
    const isShortForm = /^![^!]/.test(text.slice(event.tagStart, event.tagEnd));
    const position = isShortForm ? { line: plain.line, argument: plain } : plain;
    if (anchor) anchors.set(anchor, position);
    return position;
  }

  function isWithoutColon(key: Event | undefined): boolean {
    if (key?.type !== EVENT_ID.SCALAR) return false;
    COLON.lastIndex = key.valueEnd;
    return !COLON.test(text);
  }

  function readChildren(keyed: boolean): Map<string, Position> {
    const children = new Map<string, Position>();
    while (events[next]?.type !== EVENT_ID.POP) {
      const lacksColon = keyed && isWithoutColon(events[next]);
      const key = keyed ? readNode() : undefined;
      const value = readNode();
      if (key?.written === "<<") merge(value, children);
      else children.set(key?.written ?? String(children.size), { ...value, line: (key ?? value).line, lacksColon });
    }
    next++;
    return children;
  }

  while (next < events.length) {
    next++;
    const [root] = readChildren(false).values();
    if (root?.children) return root;
  }
  return { line: 1 };
}

function merge(source: Position, into: Map<string, Position>): void {
  const isList = source.children?.has("0");
  for (const [key, position] of source.children ?? []) {
    if (isList) merge(position, into);
    else if (!into.has(key)) into.set(key, position);
  }
}
