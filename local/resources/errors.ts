/** A refusal by the local cloud. Its message is meant for the user and never holds a property's secret value. */
export class CloudError extends Error {}

/** Refuses a request the way AWS does: an error code, then a sentence. */
export function refuse(code: string, message: string): never {
  throw new CloudError(`${code}: ${message}`);
}

export function invalid(message: string): never {
  return refuse("ValidationException", message);
}
