import { PolicyPack } from "@pulumi/policy";
import { policiesFor } from "./policies";
import { RULES } from "./rules";

// Constructing a pack starts its server, so nothing imports this file.
new PolicyPack("agentcore", { policies: policiesFor(RULES) });
