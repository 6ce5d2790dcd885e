// Runs in Lambda, which brings the AWS SDK.
const logs = require("@aws-sdk/client-cloudwatch-logs");
const { setTimeout: sleep } = require("node:timers/promises");

/** A new role's grants take a while to arrive, and the service may be creating the same group. */
const PASSING = ["AccessDeniedException", "OperationAbortedException", "UnrecognizedClientException"];
const ATTEMPTS = 20;

async function send(client, command) {
  for (let attempt = 1; ; attempt++) {
    try {
      return await client.send(command);
    } catch (error) {
      if (error.name === "ResourceAlreadyExistsException") return undefined;
      if (attempt === ATTEMPTS || !PASSING.includes(error.name)) throw error;
      await sleep(attempt * 500);
    }
  }
}

exports.handler = async ({ logGroupNames, retentionInDays, kmsKeyId }) => {
  const client = new logs.CloudWatchLogsClient();
  for (const logGroupName of logGroupNames) {
    await send(client, new logs.CreateLogGroupCommand({ logGroupName }));
    if (kmsKeyId) await send(client, new logs.AssociateKmsKeyCommand({ logGroupName, kmsKeyId }));
    if (retentionInDays) await send(client, new logs.PutRetentionPolicyCommand({ logGroupName, retentionInDays }));
  }
};
