// Stands in for Pulumi's Go host, which builds the program and tells it where the engine is.
import { spawn } from "node:child_process";
import * as language from "@pulumi/pulumi/proto/language_pb";
import { engineAddress, exitStatus, serveLanguage, unary } from "./serve";

serveLanguage({
  run: unary(async (request) => {
    const env = {
      ...process.env,
      PULUMI_ORGANIZATION: request.getOrganization(),
      PULUMI_PROJECT: request.getProject(),
      PULUMI_STACK: request.getStack(),
      PULUMI_MONITOR: request.getMonitorAddress(),
      PULUMI_ENGINE: engineAddress,
      PULUMI_DRY_RUN: String(request.getDryrun()),
      PULUMI_CONFIG: JSON.stringify(Object.fromEntries(request.getConfigMap().toArray())),
      PULUMI_CONFIG_SECRET_KEYS: JSON.stringify(request.getConfigsecretkeysList()),
    };
    const program = spawn("go", ["run", "."], { cwd: request.getPwd(), env, stdio: ["ignore", "inherit", "inherit"] });
    const status = await exitStatus(program);
    return new language.RunResponse().setError(status === 0 ? "" : `Program exited with non-zero exit code: ${status}`);
  }),
});
