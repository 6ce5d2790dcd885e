import type { LanguageModel } from "ai";
import { HARNESS_SETTINGS } from "../catalogue/harness";
import type { Deployment } from "./deployment";
import type { Overrides } from "./requests";

const withoutSlash = (url: string | undefined): string | undefined => url?.replace(/\/$/, "") || undefined;

/** The deployment's key goes to the deployment's own URL and nowhere else, and the role signs only for Bedrock. */
export async function modelFor({ settings, outbound }: Deployment, overrides: Overrides): Promise<LanguageModel> {
  const ownProvider = settings[HARNESS_SETTINGS.modelProvider] ?? "bedrock";
  const ownBase = withoutSlash(settings[HARNESS_SETTINGS.modelApiBase]);
  const askedBase = withoutSlash(overrides.model_api_base);
  const isElsewhere = askedBase !== undefined && askedBase !== ownBase;
  const provider = overrides.model_provider || (isElsewhere ? "openai" : ownProvider);
  const isOwn = !isElsewhere && provider === ownProvider;
  const name = overrides.model_name || (settings[HARNESS_SETTINGS.modelName] ?? "");
  const baseURL = isOwn ? ownBase : askedBase;
  const apiKey = overrides.model_api_key || (isOwn ? settings[HARNESS_SETTINGS.modelApiKey] : undefined);

  if (provider === "openai") {
    if (!baseURL) throw new Error("model_provider openai needs model_api_base.");
    const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
    const fetch = isOwn ? outbound.trusted : outbound.public;
    return createOpenAICompatible({ name: provider, baseURL, apiKey, fetch, includeUsage: true })(name);
  }
  if (!isOwn && askedBase) throw new Error("model_api_base does not apply to model_provider bedrock.");
  const { createAmazonBedrock } = await import("@ai-sdk/amazon-bedrock");
  const { roleCredentials } = await import("./role.js");
  return createAmazonBedrock({
    region: settings.AWS_REGION,
    baseURL,
    apiKey,
    credentialProvider: roleCredentials,
    fetch: outbound.trusted,
  })(name);
}
