const { Ai } = require("pulumi-agentcore");

const ai = new Ai("ai", { file: "ai.yml" });

exports.gatewayUrl = ai.gateways.staff.url;
exports.agentArn = ai.agents.adviser.arn;
