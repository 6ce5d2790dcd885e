import { type Layer, textContent } from "../contents";
import { neededFiles, projectFiles } from "../project-files";
import type { Job } from "../round";
import { compile, compileOwnCode, isTypeScript } from "./compile";

export async function layersOf(job: Job): Promise<Layer[]> {
  const { source } = job;
  const files = projectFiles(job);
  const own = await compileOwnCode(job);
  if (!isTypeScript(source.entry) && own.externals.every((name) => name.startsWith("node:"))) {
    return [files, neededFiles(job, files, own.files)];
  }
  const { code, format } = await compile(source, {});
  const manifest = textContent(JSON.stringify({ type: format === "esm" ? "module" : "commonjs" }));
  return [
    files,
    new Map([
      [source.deployedEntry, textContent(code)],
      ["package.json", manifest],
    ]),
  ];
}
