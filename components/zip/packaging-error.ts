/** A fault of the user's project. The message says what is wrong, where, and how to fix it. */
export class PackagingError extends Error {
  override readonly name = "PackagingError";
}
