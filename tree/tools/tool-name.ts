import { quote } from "../suggest";

/** Whether every model and client takes a tool's name. */
export const isPortable = (name: string): boolean => /^[\w-]+$/.test(name);

export const notPortable = (name: string): string =>
  `${quote(name)} has characters that many models and clients refuse. Use only A-Z, a-z, 0-9, _ and -.`;
