const { Ai } = require("pulumi-agentcore");

const ai = new Ai("ai", { file: "ai.yml" });

exports.publicUrl = ai.gateways.public.url;
exports.staffUrl = ai.gateways.staff.url;
exports.agentArn = ai.agents.clerk.arn;
