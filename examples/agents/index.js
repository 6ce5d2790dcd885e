const { Ai } = require("pulumi-agentcore");

const ai = new Ai("ai", { file: "ai.yml" });

exports.agentUrl = ai.agents.concierge.url;
exports.memoryId = ai.memory.guests.memoryId;
