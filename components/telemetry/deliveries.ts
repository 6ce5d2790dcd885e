import { LogDelivery } from "@pulumi/aws/cloudwatch/logDelivery";
import { LogDeliveryDestination, type LogDeliveryDestinationArgs } from "@pulumi/aws/cloudwatch/logDeliveryDestination";
import { LogDeliverySource } from "@pulumi/aws/cloudwatch/logDeliverySource";
import { LogGroup } from "@pulumi/aws/cloudwatch/logGroup";
import { LogResourcePolicy } from "@pulumi/aws/cloudwatch/logResourcePolicy";
import type * as pulumi from "@pulumi/pulumi";
import type { Logs } from "../../tree/generated/types";
import type { Tags } from "../../tree/reading";
import type { Telemetry } from "../../tree/telemetry";
import type { Owner } from "../context";
import { documentOf } from "../iam/role";
import { allow } from "../iam/statements";
import { inputs } from "../inputs";
import { keyArnOf } from "../kms";
import { dashed } from "../names";
import { UNREAD } from "../options";
import { type Scope, ownArn } from "../scope";

/** The resource that logs and traces come from. */
interface Subject {
  owner: Owner;
  arn: pulumi.Output<string>;
  tags?: Tags;
}

const DELIVERY_NAME = dashed(60);

export function createDeliveries(subject: Subject, { logs, tracing }: Telemetry): LogGroup | undefined {
  const logged = logs?.requests
    ? deliverLogs({ ...subject, owner: subject.owner.entry("delivery", "logs") }, logs)
    : undefined;
  if (tracing) {
    const owner = subject.owner.entry("delivery", "traces");
    // One after the other, as AWS's own constructs create the deliveries of one resource.
    deliver({ ...subject, owner }, "TRACES", { deliveryDestinationType: "XRAY" }, logged ? [logged.delivery] : []);
  }
  return logged?.group;
}

function deliverLogs(subject: Subject, { retentionInDays, kmsKey }: Logs): { group: LogGroup; delivery: LogDelivery } {
  const { owner, tags } = subject;
  const name = `/aws/vendedlogs/bedrock-agentcore/${owner.physicalName(DELIVERY_NAME)}`;
  const kmsKeyId = kmsKey && keyArnOf(kmsKey, owner.context);
  const group = new LogGroup(owner.name, inputs({ name, retentionInDays, kmsKeyId, tags }), owner.options());
  const write = allow(
    ["logs:CreateLogStream", "logs:PutLogEvents"],
    [ownArn("logs", `log-group:${name}:log-stream:*`)],
    {
      StringEquals: { "aws:SourceAccount": ({ account }: Scope) => account },
      ArnLike: { "aws:SourceArn": ownArn("logs", "*") },
    },
  );
  // The policy is the group's own, because an account has room for only ten of the other kind.
  const policy = new LogResourcePolicy(
    owner.name,
    {
      resourceArn: group.arn,
      policyDocument: documentOf(owner, [{ ...write, Principal: { Service: "delivery.logs.amazonaws.com" } }]),
    },
    owner.options(UNREAD),
  );
  const destination = {
    deliveryDestinationType: "CWL",
    deliveryDestinationConfiguration: { destinationResourceArn: group.arn },
  };
  return { group, delivery: deliver(subject, "APPLICATION_LOGS", destination, [policy]) };
}

function deliver(
  { owner, arn, tags }: Subject,
  logType: string,
  place: LogDeliveryDestinationArgs,
  dependsOn: pulumi.Resource[],
): LogDelivery {
  const named = { name: owner.physicalName(DELIVERY_NAME), tags: inputs(tags) };
  // A source keeps its name when what it watches is replaced.
  const replacing = { deleteBeforeReplace: true };
  const source = new LogDeliverySource(owner.name, { ...named, logType, resourceArn: arn }, owner.options(replacing));
  const destination = new LogDeliveryDestination(owner.name, { ...named, ...place }, owner.options(replacing));
  return new LogDelivery(
    owner.name,
    { deliverySourceName: source.name, deliveryDestinationArn: destination.arn, tags: named.tags },
    owner.options({ ...replacing, dependsOn }),
  );
}
