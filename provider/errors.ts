import * as pulumi from "@pulumi/pulumi";
import type { InvalidTreeError } from "../components";

type Problem = InvalidTreeError["problems"][number];

/**
 * The engine prints the value that it finds at a property's path, secret or not. Any value may be a secret, even under
 * a misspelt key, so paths start from `args`, where it finds none.
 */
export function propertyErrors({ problems }: InvalidTreeError, inputs: pulumi.Inputs): pulumi.InputPropertiesError {
  const detailOf = ({ path, file, line, message }: Problem): pulumi.InputPropertyErrorDetails => {
    const isInTreeFile = file !== undefined && inputs.file !== undefined;
    const place = file && (line ? `${file}:${line}` : file);
    return {
      propertyPath: `args.${isInTreeFile ? "file" : path}`.replace(/\.$/, ""),
      reason: [place, isInTreeFile && path, message].filter(Boolean).join(": "),
    };
  };
  return new pulumi.InputPropertiesError({ message: "the ai tree has errors:", errors: problems.map(detailOf) });
}
