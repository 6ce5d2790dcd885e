/** A command line that makes no sense: shown as its message alone, with exit status 2. */
export class WrongUsage extends Error {}
