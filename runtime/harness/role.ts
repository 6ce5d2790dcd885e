import { defaultProvider } from "@aws-sdk/credential-provider-node";

/** The credentials of the runtime's role, renewed before they expire. */
export const roleCredentials: ReturnType<typeof defaultProvider> = defaultProvider();
