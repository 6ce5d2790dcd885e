// Exports nothing: Pulumi would infer a schema from any component class that a plugin's entry exports.
import * as pulumi from "@pulumi/pulumi";
import { construct } from "./construct";
import { repairDependencies } from "./dependencies";
import { takeOverRejections } from "./late-errors";
import { schema, schemaText } from "./schema";

repairDependencies();
void pulumi.provider.main({ version: schema.version, schema: schemaText, construct }, process.argv.slice(2));
takeOverRejections();
