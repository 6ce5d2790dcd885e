import { Ai } from "pulumi-agentcore";

new Ai("ai", { file: "ai.json" });
