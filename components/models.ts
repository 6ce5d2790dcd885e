import type { Later } from "../tree/later";
import type { Context } from "./context";
import { inScope } from "./iam/arns";
import { type Resource, type Statement, allow } from "./iam/statements";
import type { ScopedArn } from "./scope";

const INVOKE = ["bedrock:InvokeModel", "bedrock:InvokeModelWithResponseStream"];

/** The id of a cross-region inference profile is that of its model, after one of these. */
const GEOGRAPHY = /^(us|us-gov|eu|apac|au|ca|jp|in|global)\./;

// Code may call Bedrock in any region, and a profile sends requests on to others.
const foundationModel =
  (id: string): ScopedArn =>
  ({ partition }) =>
    `arn:${partition}:bedrock:*::foundation-model/${id}`;
const inAccount =
  (resource: string): ScopedArn =>
  ({ partition, account }) =>
    `arn:${partition}:bedrock:*:${account}:${resource}`;

/** Lets a role call these models, each an id or an ARN, or every model if there is no list. */
export function modelGrants(models: Later<string>[] | undefined, context: Context): Statement[] {
  if (models) return models.flatMap((model) => grantsFor(model, context));
  const profiles = [inAccount("inference-profile/*"), inAccount("application-inference-profile/*")];
  return [
    allow(INVOKE, [foundationModel("*"), ...profiles, inAccount("provisioned-model/*")]),
    allow(["bedrock:GetInferenceProfile"], profiles),
  ];
}

function arnOf(model: string): ScopedArn {
  if (model.startsWith("arn:")) return () => model;
  return GEOGRAPHY.test(model) ? inAccount(`inference-profile/${model}`) : foundationModel(model);
}

function grantsFor(model: Later<string>, context: Context): Statement[] {
  if (typeof model !== "string") return throughProfile(inScope(model, context, arnOf));
  if (model.includes(":application-inference-profile/")) return throughProfile(model);
  if (/:(default-)?prompt-router\//.test(model)) return [allow([...INVOKE, "bedrock:GetPromptRouter"], [model])];
  const id = model.replace(/^arn:.*:inference-profile\//, "");
  if (id === model && !GEOGRAPHY.test(id)) return [allow(INVOKE, [arnOf(model)])];
  return throughProfile(arnOf(model), id.replace(GEOGRAPHY, ""));
}

/** A profile's model, or any if its ARN does not tell which. Only by way of the profile, so calls stay in its regions. */
function throughProfile(profile: Resource, model = "*"): Statement[] {
  return [
    allow([...INVOKE, "bedrock:GetInferenceProfile"], [profile]),
    allow(INVOKE, [foundationModel(model)], { ArnLike: { "bedrock:InferenceProfileArn": profile } }),
  ];
}
