import path from "node:path";
import { pathToFileURL } from "node:url";
import { LOCAL_ORIGIN } from "../../local/store";
import { type LocalPaths, STACK } from "./paths";

const CLOUD_SETTING = /^(AWS|PULUMI)_/i;

/** These tune how a program runs, and have no say in where state or resources go. */
const HARMLESS_SETTING = /^PULUMI_(NODEJS_TRANSPILE_ONLY|PYTHON_CMD|PARALLEL|SKIP_CONFIRMATIONS|DEBUG_GRPC)$/;

/** The caller's environment, with every way to a real backend, plugin or AWS account replaced by a local one. */
export function isolatedEnvironment(ambient: NodeJS.ProcessEnv, paths: LocalPaths): NodeJS.ProcessEnv {
  const kept = Object.entries(ambient).filter(([name]) => !CLOUD_SETTING.test(name) || HARMLESS_SETTING.test(name));
  const missingFile = path.join(paths.home, "no-aws-profiles");
  return {
    ...Object.fromEntries(kept),

    PULUMI_HOME: paths.home,
    // Wins over a `backend` in Pulumi.yaml.
    PULUMI_BACKEND_URL: pathToFileURL(paths.backend).href,
    PULUMI_STACK: STACK,
    PULUMI_CONFIG_PASSPHRASE: "",
    PULUMI_DIY_BACKEND_DISABLE_CHECKPOINT_BACKUPS: "true",
    PULUMI_SKIP_UPDATE_CHECK: "true",
    // With an empty home, these leave no real provider within reach.
    PULUMI_IGNORE_AMBIENT_PLUGINS: "true",
    PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION: "true",
    PULUMI_DISABLE_REGISTRY_RESOLVE: "true",
    // Makes `--event-log` available, as the Automation API does.
    PULUMI_DEBUG_COMMANDS: "true",

    // For programs that call an AWS SDK themselves.
    AWS_ACCESS_KEY_ID: "local",
    AWS_SECRET_ACCESS_KEY: "local",
    AWS_CONFIG_FILE: missingFile,
    AWS_SHARED_CREDENTIALS_FILE: missingFile,
    AWS_EC2_METADATA_DISABLED: "true",
    AWS_ENDPOINT_URL: LOCAL_ORIGIN,
  };
}
