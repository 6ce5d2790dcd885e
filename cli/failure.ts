/** A fault of the input or the call: shown as its message alone, with exit status 1. */
export class Failure extends Error {}
