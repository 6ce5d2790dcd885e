import { filePath } from "./common";
import { type Fields, map, optional, text } from "./shapes";

/** The arguments of `Ai` that name a tree file and give values to its variables. */
export const FILE_INPUTS: Fields = {
  file: optional(filePath, "A YAML or JSON file in the shape of `serverless.yml` to read the tree from."),
  stage: optional(text({ plain: true }), "The file's `${sls:stage}` and `${opt:stage}`. Defaults to the stack's name."),
  options: optional(map(text({ min: 0, plain: true })), "Values for the file's `${opt:NAME}`."),
  params: optional(map(text({ min: 0 })), "Values for the file's `${param:NAME}`, which win over its own."),
  references: optional(
    map(text({ min: 0 })),
    "Values for what the file names but does not deploy: `Bucket` for `!Ref Bucket`, `Bucket.Arn` for " +
      "`!GetAtt Bucket.Arn`, an export's name for `!ImportValue`, and `cf:stack.Output` for `${cf:stack.Output}`.",
  ),
};
