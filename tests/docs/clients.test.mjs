import { describe, it } from "mocha";
import { repository } from "../support/folders.mjs";
import { assertTypeScriptClientWorks } from "./typescript-client.mjs";

describe("the manual's TypeScript client", () => {
  it("lists, pages and calls behind every authorizer", () => assertTypeScriptClientWorks(repository));
});
