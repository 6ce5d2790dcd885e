import fs from "node:fs";
import path from "node:path";
import { globSync } from "tinyglobby";
import ts from "typescript";

const compilerOptions: ts.CompilerOptions = {
  target: ts.ScriptTarget.ES2023,
  module: ts.ModuleKind.CommonJS,
  esModuleInterop: true,
  stripInternal: true,
};

export const modifiedAt = (file: string): number => fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Writes a file only when its content changes, so that later steps can trust modification times. */
export function writeIfChanged(file: string, content: string): void {
  if (fs.existsSync(file) && fs.readFileSync(file, "utf8") === content) return;
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, content);
}

/**
 * Mirrors the folders in `dist/`: TypeScript is compiled, anything else is copied. Files compile one by one,
 * which skips reading the AWS SDKs' declarations; `npm run lint` does the type checking.
 */
export function compile(folders: string[]): void {
  const leftOver = new Set(globSync(folders.map((folder) => `dist/${folder}/**`)));
  for (const source of globSync(folders.map((folder) => `${folder}/**/*.{ts,js,py}`))) {
    for (const [target, render] of outputsOf(source)) {
      leftOver.delete(target);
      if (modifiedAt(target) > modifiedAt(source)) continue;
      fs.mkdirSync(path.dirname(target), { recursive: true });
      fs.writeFileSync(target, render(fs.readFileSync(source, "utf8")));
    }
  }
  for (const file of leftOver) fs.rmSync(file);
}

function outputsOf(source: string): [target: string, render: (text: string) => string][] {
  if (!/(?<!\.d)\.ts$/.test(source)) return [[`dist/${source}`, (text) => text]];
  const stem = `dist/${source.slice(0, -".ts".length)}`;
  const options = { compilerOptions, fileName: source };
  return [
    [`${stem}.js`, (text) => ts.transpileModule(text, options).outputText],
    [`${stem}.d.ts`, (text) => ts.transpileDeclaration(text, options).outputText],
  ];
}
