const { Ai } = require("pulumi-agentcore");

const ai = new Ai("ai", { file: "ai.yml" });

exports.url = ai.agents.helper.url;
