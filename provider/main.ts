// Exports nothing: Pulumi would infer a schema from any component class that a plugin's entry exports.
import * as pulumi from "@pulumi/pulumi";
import { construct } from "./construct";
import { repairDependencies } from "./dependencies";
import { schema, schemaText } from "./schema";

repairDependencies();
void pulumi.provider.main({ version: schema.version, schema: schemaText, construct }, process.argv.slice(2));

// Pulumi's server and its launcher would each print a rejection that comes late, with a stack trace.
process.removeAllListeners("unhandledRejection");
process.on(
  "unhandledRejection",
  (error) => void pulumi.log.error(error instanceof Error ? error.message : String(error)),
);
