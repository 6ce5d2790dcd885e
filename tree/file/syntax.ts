import { MAX_DEPTH } from "../limits";

/** Text with variables in it. */
export type Template = (string | Variable)[];

/** `${first, second, …}`, which stands for the first choice that has a value. */
export interface Variable {
  choices: Choice[];
}

/** `source(parameters):address` */
export interface Query {
  source: string;
  parameters: Template[];
  address: Template;
  written: string;
}

/** A fallback such as `'text'`, `30` or `${nested:variable}`. */
export interface Literal {
  template: Template;
  written: string;
  quoted: boolean;
}

export type Choice = Query | Literal;

/** The message never quotes the text, which may hold a secret. */
export class VariableSyntaxError extends Error {}

/** The start of a query. `${AWS::Region}` and `${Bucket.Arn}` belong to `Sub`, and `${NAME:-x}` to a shell. */
const SOURCE = /\s*([A-Za-z][\w-]*)(?=\(|:(?![:-]))/y;

/** IAM fills these in when it evaluates a policy. */
const POLICY_VARIABLE = new RegExp(
  "aws:(user(name|id|agent)|principal|source|request|resource|federated|(current|epoch|tokenissue)time|securetransport)|" +
    "s3:(prefix|max-keys|delimiter)[,}]|(iam|iot|sts|saml|ec2|bedrock-agentcore):",
  "iy",
);

function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}

/** Splits text into its variables and what stands between them. `\${` starts no variable. */
export function parseTemplate(text: string): Template {
  let at = 0;
  let depth = 0;

  const isVariableAt = (offset: number): boolean =>
    text.startsWith("${", offset) &&
    matchAt(SOURCE, text, offset + 2) !== null &&
    matchAt(POLICY_VARIABLE, text, offset + 2) === null;

  function take(character: string): boolean {
    while (/\s/.test(text.charAt(at))) at++;
    const found = text[at] === character;
    if (found) at++;
    return found;
  }

  function expect(character: string): void {
    if (!take(character)) throw new VariableSyntaxError(`a variable lacks its closing ${character}. Add it.`);
  }

  function readUntil(stops: string): Template {
    const parts: Template = [];
    let start = at;
    let foreignBraces = 0;
    while (at < text.length && (foreignBraces > 0 || !stops.includes(text.charAt(at)))) {
      if (text[at] === "\\" && isVariableAt(at + 1)) {
        parts.push(text.slice(start, at));
        start = at + 1;
        at += 2;
      } else if (text[at] === "$" && isVariableAt(at)) {
        parts.push(text.slice(start, at), readVariable());
        start = at;
      } else {
        if (text[at] === "{" && text[at - 1] === "$") foreignBraces++;
        else if (text[at] === "}" && foreignBraces > 0) foreignBraces--;
        at++;
      }
    }
    return [...parts, text.slice(start, at)].filter((part) => part !== "");
  }

  function readVariable(): Variable {
    if (++depth > MAX_DEPTH) throw new VariableSyntaxError(`nests variables over ${MAX_DEPTH} deep. Flatten them.`);
    at += "${".length;
    const choices = [readChoice()];
    while (take(",")) choices.push(readChoice());
    expect("}");
    if (choices.length > MAX_DEPTH) throw new VariableSyntaxError(`has over ${MAX_DEPTH} fallbacks. Use fewer.`);
    depth--;
    return { choices };
  }

  function readChoice(): Choice {
    const quote = ["'", '"'].find(take);
    const start = at;
    const [head, source] = (!quote && matchAt(SOURCE, text, at)) || [];
    if (!head || !source) {
      const template = readUntil(quote ?? ",}");
      const written = text.slice(start, at);
      if (!quote) {
        const visible = template.filter((part) => typeof part !== "string" || part.trim());
        return { template: visible, written: written.trim(), quoted: false };
      }
      expect(quote);
      return { template, written, quoted: true };
    }
    at += head.length;
    const parameters: Template[] = [];
    if (take("(")) {
      do parameters.push(readUntil(",)"));
      while (take(","));
      expect(")");
    }
    const address = take(":") ? readUntil(",}") : [];
    return { source, parameters, address, written: text.slice(start, at).trim() };
  }

  return readUntil("");
}
