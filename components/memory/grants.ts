import type { MemorySpec, NewMemory } from "../../tree/memory";
import type { CustomSpec } from "../../tree/memory/strategies";
import type { Context, Owner } from "../context";
import { s3Arn } from "../iam/arns";
import { type Statement, agentCore, allow } from "../iam/statements";
import { keyArnOf } from "../kms";
import { modelGrants } from "../models";
import { underscored } from "../names";
import { agentCoreArn, idPattern } from "../scope";

const USE = agentCore(
  "CreateEvent",
  "DeleteEvent",
  "DeleteMemoryRecord",
  "GetEvent",
  "GetMemory",
  "GetMemoryRecord",
  "ListActors",
  "ListEvents",
  "ListMemoryRecords",
  "ListSessions",
  "RetrieveMemoryRecords",
);

const USE_KEY = ["kms:Decrypt", "kms:DescribeKey", "kms:GenerateDataKey"];
const MANAGE_KEY = [...USE_KEY, "kms:CreateGrant", "kms:GenerateDataKeyWithoutPlaintext", "kms:ReEncrypt*"];

export const memoryOwner = ({ key }: MemorySpec, context: Context): Owner => context.root.entry("memory", key);

export const memoryName = (owner: Owner): string => owner.physicalName(underscored(48));

/** What an agent needs to use a memory. */
export function memoryUserGrants(spec: MemorySpec, context: Context): Statement[] {
  const arn = "arn" in spec ? spec.arn : agentCoreArn(`memory/${idPattern(memoryName(memoryOwner(spec, context)))}`);
  const throughAgentCore = { StringLike: { "kms:ViaService": "bedrock-agentcore.*.amazonaws.com" } };
  const keys = spec.encryptionKey ? [allow(USE_KEY, [keyArnOf(spec.encryptionKey, context)], throughAgentCore)] : [];
  return [allow(USE, [arn]), ...keys];
}

/** What a memory needs. Built-in strategies run on AWS's account, and need nothing. */
export function memoryRoleGrants({ encryptionKey, strategies }: NewMemory, context: Context): Statement[] {
  return [
    ...(encryptionKey ? [allow(MANAGE_KEY, [keyArnOf(encryptionKey, context)])] : []),
    ...strategies.flatMap(({ configuration }) => (configuration ? customGrants(configuration, context) : [])),
  ];
}

function customGrants(custom: CustomSpec, context: Context): Statement[] {
  const delivery = custom.selfManagedConfiguration?.invocationConfiguration;
  if (!delivery) {
    const models = [custom.extraction, custom.consolidation, custom.reflection].flatMap((step) => step?.modelId ?? []);
    return modelGrants(models, context);
  }
  const { topicArn, payloadDeliveryBucketName: bucket } = delivery;
  return [
    allow(["s3:GetBucketLocation"], [s3Arn(bucket, context)]),
    allow(["s3:PutObject"], [s3Arn(bucket, context, "/*")]),
    allow(["sns:GetTopicAttributes", "sns:Publish"], [topicArn]),
  ];
}
