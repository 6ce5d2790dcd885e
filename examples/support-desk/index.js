const { Ai } = require("pulumi-agentcore");

const ai = new Ai("ai", { file: "ai.yml" });

exports.gatewayUrl = ai.gateways.desk.url;
