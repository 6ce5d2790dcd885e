import { DocumentError } from "../../../document";
import { quote } from "../../../suggest";

export interface Token {
  kind: "name" | "string" | "number" | "mark" | "end";
  /** For a string, its value. */
  text: string;
  line: number;
  column: number;
  /** The `///` comments before it. */
  docs?: string;
}

const LEXEME =
  /(?<space>[ \t,]+)|(?<newline>\n)|(?<comment>\/\/[^\n]*)|(?<name>[A-Za-z_][\w.]*(?:#\w+)?(?:\$\w+)?)|(?<number>-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?)|(?<mark>:=|[{}[\]():=@$])|(?<string>"""|")/y;
const ESCAPES = new Map(
  Object.entries({ '"': '"', "'": "'", "\\": "\\", "/": "/", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", "\n": "" }),
);

type Place = Pick<Token, "line" | "column">;

export const syntaxError = ({ line, column }: Place, fault: string): DocumentError =>
  new DocumentError(`is not valid Smithy at column ${column}: ${fault}`, line);

export function tokenize(source: string): Token[] {
  const text = source.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  const tokens: Token[] = [];
  let [offset, line, lineStart] = [0, 1, 0];
  let docs: string[] = [];
  while (offset < text.length) {
    const place = { line, column: offset - lineStart + 1 };
    LEXEME.lastIndex = offset;
    const match = LEXEME.exec(text);
    if (!match) throw syntaxError(place, `${quote(text.charAt(offset))} cannot stand here. Remove it.`);
    const { comment, name, number, mark, string } = match.groups as Record<string, string | undefined>;
    const end = string ? endOfString(text, offset, string, place) : LEXEME.lastIndex;
    if (comment?.startsWith("///")) docs.push(comment.replace(/^\/\/\/ ?/, ""));
    const kind = (name && "name") || (number && "number") || (mark && "mark") || (string && "string");
    if (kind) {
      const value = string
        ? stringValue(text.slice(offset + string.length, end - string.length), string, place)
        : match[0];
      tokens.push({ kind, text: value, ...place, docs: docs.length > 0 ? docs.join("\n") : undefined });
      docs = [];
    }
    for (; offset < end; offset++) if (text[offset] === "\n") [line, lineStart] = [line + 1, offset + 1];
  }
  tokens.push({ kind: "end", text: "", line, column: offset - lineStart + 1 });
  return tokens;
}

function endOfString(text: string, start: number, quotes: string, place: Place): number {
  for (let offset = start + quotes.length; offset < text.length; offset += text[offset] === "\\" ? 2 : 1) {
    if (text.startsWith(quotes, offset)) return offset + quotes.length;
  }
  throw syntaxError(place, `this text never ends. Close it with ${quotes}.`);
}

function stringValue(body: string, quotes: string, place: Place): string {
  return (quotes === '"' ? body : dedent(body, place)).replace(/\\(u[\da-fA-F]{4}|[^])/g, (_, escape: string) => {
    const character = escape.length > 1 ? String.fromCharCode(parseInt(escape.slice(1), 16)) : ESCAPES.get(escape);
    if (character === undefined)
      throw syntaxError(place, "this text has an unknown escape. Write a backslash as \\\\.");
    return character;
  });
}

/** A text block loses the indentation that its lines share with its closing quotes, and trailing spaces. */
function dedent(body: string, place: Place): string {
  const [first = "", ...lines] = body.split("\n");
  if (first.trim() !== "" || lines.length === 0) throw syntaxError(place, 'a text block needs a new line after """.');
  const indent = lines
    .filter((line, index) => line.trim() !== "" || index === lines.length - 1)
    .reduce((least, line) => Math.min(least, line.search(/[^ ]|$/)), Infinity);
  return lines.map((line) => line.slice(indent).trimEnd()).join("\n");
}

/** Steps through tokens. */
export class Cursor {
  private index = 0;

  constructor(private readonly tokens: readonly Token[]) {}

  peek(ahead = 0): Token {
    return this.tokens[Math.min(this.index + ahead, this.tokens.length - 1)] as Token;
  }

  /** Whether this mark or keyword comes next. */
  sees(text: string, ahead = 0): boolean {
    const token = this.peek(ahead);
    return token.text === text && token.kind !== "string";
  }

  accept(text: string): boolean {
    return this.sees(text) && Boolean(++this.index);
  }

  expect(text: string): void {
    if (!this.accept(text)) throw this.unexpected(quote(text));
  }

  take(what: string, ...kinds: Token["kind"][]): Token {
    if (!kinds.includes(this.peek().kind)) throw this.unexpected(what);
    return this.tokens[this.index++] as Token;
  }

  unexpected(wanted: string): DocumentError {
    const token = this.peek();
    const found = token.kind === "end" ? "the end of the file" : token.kind === "string" ? "a text" : quote(token.text);
    return syntaxError(token, `expected ${wanted}, but found ${found}.`);
  }
}
