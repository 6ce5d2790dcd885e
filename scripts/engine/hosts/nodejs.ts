// Stands in for Pulumi's Node host, which only starts entry points that ship in the program's own `@pulumi/pulumi`.
import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import path from "node:path";
import * as language from "@pulumi/pulumi/proto/language_pb";
import { requiredPackages } from "./node-packages";
import { engineAddress, exitStatus, relay, serveLanguage, streaming, unary } from "./serve";

/** The SDK's exit status for "the error has been reported already". */
const BAILED = 32;

function sdkCommand(name: string, folder: string): string {
  return createRequire(path.join(folder, "index.js")).resolve(`@pulumi/pulumi/cmd/${name}`);
}

function programOf(request: { getInfo(): language.ProgramInfo | undefined }): language.ProgramInfo {
  const program = request.getInfo();
  if (!program) throw new Error("The engine did not say where the program is.");
  return program;
}

async function run(request: language.RunRequest): Promise<language.RunResponse> {
  const program = programOf(request);
  const options = program.getOptions()?.toJavaScript() ?? {};
  const flags = {
    monitor: request.getMonitorAddress(),
    engine: engineAddress,
    organization: request.getOrganization(),
    project: request.getProject(),
    "root-directory": program.getRootDirectory(),
    stack: request.getStack(),
    pwd: request.getPwd(),
    parallel: request.getParallel(),
  };
  const args = [
    sdkCommand("run", program.getProgramDirectory()),
    ...Object.entries(flags).map(([name, value]) => `--${name}=${value}`),
    ...(request.getDryrun() ? ["--dry-run"] : []),
    program.getEntryPoint(),
    ...request.getArgsList(),
  ];
  const env = {
    ...process.env,
    PULUMI_CONFIG: JSON.stringify(Object.fromEntries(request.getConfigMap().toArray())),
    PULUMI_CONFIG_SECRET_KEYS: JSON.stringify(request.getConfigsecretkeysList()),
    PULUMI_NODEJS_TYPESCRIPT: String(options.typescript !== false),
    PULUMI_NODEJS_TSCONFIG_PATH: options.tsconfig as string | undefined,
  };
  const status = await exitStatus(spawn(process.execPath, args, { env, stdio: ["ignore", "inherit", "inherit"] }));
  const response = new language.RunResponse();
  if (status === BAILED) return response.setBail(true);
  return status === 0 ? response : response.setError(`Program exited with non-zero exit code: ${status}`);
}

serveLanguage({
  run: unary(run),

  runPlugin: streaming(async (call) => {
    const { request } = call;
    const folder = programOf(request).getProgramDirectory();
    const { args, cwd } =
      request.getKind() === "analyzer"
        ? { args: [sdkCommand("run-policy-pack", folder), ...request.getArgsList(), folder], cwd: folder }
        : { args: [sdkCommand("run-plugin", folder), folder, ...request.getArgsList()], cwd: request.getPwd() };
    const variables = request.getEnvList().map((entry) => entry.split(/=(.*)/s));
    const child = spawn(process.execPath, args, { cwd, env: { ...process.env, ...Object.fromEntries(variables) } });
    const status = await relay(child, call, language.RunPluginResponse);
    call.write(new language.RunPluginResponse().setExitcode(status));
  }),

  getRequiredPackages: unary((request) =>
    new language.GetRequiredPackagesResponse().setPackagesList(
      requiredPackages(programOf(request).getProgramDirectory()),
    ),
  ),

  installDependencies: streaming(async (call) => {
    const child = spawn("npm", ["install"], { cwd: programOf(call.request).getProgramDirectory() });
    const status = await relay(child, call, language.InstallDependenciesResponse);
    if (status !== 0) throw new Error(`npm install ended with status ${status}.`);
  }),
});
