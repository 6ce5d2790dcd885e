import { arnOf } from "./arns";
import { invalid, refuse } from "./errors";
import { matches, oneOf, TAGS } from "./fields";
import { isGone, parentOf, siblingsOf } from "./references";
import { type Rules, rules } from "./rules";
import { TYPES } from "./types";

const RETENTION_DAYS = [
  0, 1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 2192, 2557, 2922, 3288, 3653,
];
const DELIVERY_NAME = matches(/^[\w-]{1,60}$/);

const logGroup = rules<{ name: string }>({
  type: TYPES.logGroup,
  naming: { property: "name", conflict: "ResourceAlreadyExistsException" },
  fields: { name: matches(/^[\w./#-]{1,512}$/), retentionInDays: oneOf(...RETENTION_DAYS), ...TAGS },
  createOnly: ["logGroupClass"],
  identify: ({ name }, { place }) => ({ id: name, arn: arnOf(place, "logs", `log-group:${name}`) }),
});

const source = rules<{ name: string; logType: string; resourceArn: string }>({
  type: TYPES.deliverySource,
  naming: { property: "name" },
  required: ["logType", "resourceArn"],
  fields: { name: DELIVERY_NAME, ...TAGS },
  createOnly: ["logType", "resourceArn"],
  identify: ({ name }, { place }) => ({ id: name, arn: arnOf(place, "logs", `delivery-source:${name}`) }),
  verify(state, context) {
    const kind = /:bedrock-agentcore:.*:(gateway|memory|runtime)\//.exec(state.resourceArn)?.[1];
    const offered = ["APPLICATION_LOGS", "TRACES", ...(kind === "runtime" ? ["USAGE_LOGS"] : [])];
    if (kind && !offered.includes(state.logType)) invalid(`A ${kind} offers the log types ${offered.join(", ")}.`);
    if (siblingsOf(context, TYPES.deliverySource, state, "resourceArn").some((it) => it.logType === state.logType)) {
      refuse("ConflictException", "This ResourceId has already been used in another Delivery Source in this account.");
    }
  },
  dependents: () => [
    { type: TYPES.delivery, property: "deliverySourceName", refusal: "ConflictException: The source is in use." },
  ],
});

const destination = rules<{
  name: string;
  arn: string;
  deliveryDestinationType?: string;
  deliveryDestinationConfiguration?: { destinationResourceArn?: string };
}>({
  type: TYPES.deliveryDestination,
  naming: { property: "name" },
  fields: { name: DELIVERY_NAME, deliveryDestinationType: oneOf("S3", "CWL", "FH", "XRAY"), ...TAGS },
  createOnly: ["deliveryDestinationType", "outputFormat"],
  identify: ({ name }, { place }) => ({ id: name, arn: arnOf(place, "logs", `delivery-destination:${name}`) }),
  verify({ deliveryDestinationType, deliveryDestinationConfiguration }) {
    if ((deliveryDestinationType === "XRAY") === Boolean(deliveryDestinationConfiguration?.destinationResourceArn)) {
      invalid("An XRAY destination takes no destinationResourceArn, and every other destination needs one.");
    }
  },
  dependents: ({ arn }) => [
    {
      type: TYPES.delivery,
      property: "deliveryDestinationArn",
      value: arn,
      refusal: "ConflictException: The destination is in use.",
    },
  ],
});

const delivery = rules<{ deliverySourceName: string; deliveryDestinationArn: string }>({
  type: TYPES.delivery,
  required: ["deliverySourceName", "deliveryDestinationArn"],
  fields: TAGS,
  createOnly: ["deliverySourceName", "deliveryDestinationArn"],
  identify(_, { place, entropy }) {
    const id = entropy.slice(0, 16);
    return { id, arn: arnOf(place, "logs", `delivery:${id}`) };
  },
  verify(state, context) {
    parentOf(context, TYPES.deliverySource, state.deliverySourceName);
    if (isGone(context, TYPES.deliveryDestination, state.deliveryDestinationArn)) {
      refuse("ResourceNotFoundException", "The delivery destination does not exist.");
    }
    const others = siblingsOf(context, TYPES.delivery, state, "deliverySourceName");
    if (others.some((other) => other.deliveryDestinationArn === state.deliveryDestinationArn)) {
      refuse("ConflictException", "A delivery from this source to this destination already exists.");
    }
  },
});

export const LOG_RULES: Rules[] = [logGroup, source, destination, delivery];
