description: Authorizer, credential and IAM rules for AWS Bedrock AgentCore
runtime: nodejs
