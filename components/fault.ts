import type { Site } from "../tree/site";
import { InvalidTreeError } from "./errors";

/** The error for a fault that shows only after the tree was read. */
export const faultAt = (site: Site, message: string): InvalidTreeError =>
  new InvalidTreeError([site.problem("error", message)]);
