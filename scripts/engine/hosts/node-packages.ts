import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { PackageDependency } from "@pulumi/pulumi/proto/plugin_pb";

interface Manifest {
  name: string;
  version: string;
  pulumi?: { resource?: boolean; name?: string; version?: string; server?: string };
}

/** The provider plugins that the packages in the program's nearest `node_modules` ask for. */
export function requiredPackages(program: string): PackageDependency[] {
  const nearest = createRequire(path.join(program, "index.js")).resolve.paths("any")?.find(fs.existsSync);
  return (nearest ? packageFolders(nearest) : [])
    .map((folder) => path.join(folder, "package.json"))
    .filter(fs.existsSync)
    .map((file) => JSON.parse(fs.readFileSync(file, "utf8")) as Manifest)
    .filter(({ pulumi }) => pulumi?.resource)
    .map(({ name, version, pulumi }) =>
      new PackageDependency()
        .setKind("resource")
        .setName(pulumi?.name ?? path.basename(name))
        .setVersion(pulumi?.version ?? version)
        .setServer(pulumi?.server ?? ""),
    );
}

function packageFolders(parent: string): string[] {
  return fs
    .readdirSync(parent)
    .flatMap((name) => (name.startsWith("@") ? packageFolders(path.join(parent, name)) : path.join(parent, name)));
}
