import { type Settings, isCredential } from "./catalogue";

/** An error's message, with its cause's: `fetch` keeps the reason there. */
export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const message = error.message || String((error as NodeJS.ErrnoException).code ?? error.name);
  return error.cause instanceof Error ? `${message}: ${messageOf(error.cause)}` : message;
}

/** No real key is shorter, and masking a placeholder such as "a" would garble the message. */
const SHORTEST_KEY = 6;

export function mask(text: string, secrets: readonly (string | undefined)[]): string {
  let masked = text;
  for (const secret of secrets) {
    if (secret && secret.length >= SHORTEST_KEY) masked = masked.replaceAll(secret, "[secret]");
  }
  return masked;
}

/** Takes the settings' credentials out of a message. */
export function redact(text: string, settings: Settings): string {
  const names = Object.keys(settings).filter(isCredential);
  return mask(
    text,
    names.map((name) => settings[name]),
  );
}
