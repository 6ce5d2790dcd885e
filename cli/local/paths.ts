import path from "node:path";

/** The name of the one stack that `local` works on. */
export const STACK = "local";

export interface LocalPaths {
  /** Holds all the rest. Nothing in it depends on where the project is. */
  root: string;
  backend: string;
  home: string;
  config: string;
  cloud: string;
}

export function localPaths(projectFolder: string): LocalPaths {
  const root = path.resolve(projectFolder, ".agentcore", "local");
  return {
    root,
    backend: path.join(root, "backend"),
    home: path.join(root, "home"),
    config: path.join(root, `Pulumi.${STACK}.yaml`),
    cloud: path.join(root, "cloud.jsonl"),
  };
}

/** The file in which `local` keeps a project's cloud, for `LocalCloud.open`. */
export function localCloudFile(projectFolder: string): string {
  return localPaths(projectFolder).cloud;
}
