import { stripVTControlCharacters } from "node:util";
import spawn from "cross-spawn";

export interface Outcome {
  /** Whether the program could be started. */
  found: boolean;
  ok: boolean;
  /** The end of what it printed, indented and without credentials. */
  output: string;
}

const LINES_SHOWN = 15;
const SECRET_NAME = /token|secret|password|auth|credential/i;

/** Runs a package manager. */
export function runInstaller(command: string, args: string[], cwd: string, env: object = {}): Promise<Outcome> {
  return new Promise((resolve) => {
    const child = spawn(command, args, { cwd, env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "pipe"] });
    let text = "";
    for (const stream of [child.stdout, child.stderr]) stream?.setEncoding("utf8").on("data", (part) => (text += part));
    child.on("error", () => resolve({ found: false, ok: false, output: "" }));
    child.on("close", (status) => resolve({ found: true, ok: status === 0, output: quote(text) }));
  });
}

function quote(output: string): string {
  const lines = withoutCredentials(stripVTControlCharacters(output)).split(/\r?\n/);
  const shown = lines.filter((line) => line.trim() && !/^npm (warn|notice)|^\[notice\]/i.test(line));
  return shown
    .slice(-LINES_SHOWN)
    .map((line) => `  ${line}`)
    .join("\n");
}

/** Registries take tokens in a URL's user, path and query, so only its host and last name are left. */
function withoutCredentials(output: string): string {
  const secrets = Object.entries(process.env).flatMap(([name, value = ""]) =>
    SECRET_NAME.test(name) && value.length >= 8 ? [value] : [],
  );
  return secrets
    .reduce((text, secret) => text.replaceAll(secret, "***"), output)
    .replace(/(?<=:\/\/)\S*@(?=[\w.-]+(?::\d+)?(?:[/\s]|$))/g, "")
    .replace(
      /(\w:\/\/[^\s/?#]+)(\/[^\s?#]*\/)?([^\s?#]*)\S*/g,
      (_, host, middle, last) => host + (middle ? "/…/" : "") + last,
    )
    .replace(/(_auth\w*|_password|npmAuth\w+|authorization)\b.*|\b(Bearer|Basic) \S+/gi, "$1$2 ***");
}
