import { buffer } from "node:stream/consumers";

/** An argument as it was typed, or standard input for `-`. */
export async function readInput(argument: string): Promise<string> {
  return argument === "-" ? new TextDecoder().decode(await buffer(process.stdin)) : argument;
}
