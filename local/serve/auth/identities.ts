import { createHmac, randomBytes } from "node:crypto";

export interface Credentials {
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string;
}

/** The person at the keyboard, who may call everything. These keys mean nothing to AWS. */
export const DEVELOPER_CREDENTIALS: Credentials = {
  accessKeyId: "LOCALDEVELOPER",
  secretAccessKey: "local-developer",
};

export interface Identity {
  credentials: Credentials;
  /** Absent for the developer. */
  roleArn?: string;
}

/** Stands in for STS. */
export class Identities {
  private readonly seed = randomBytes(32);
  private readonly byAccessKey = new Map<string, Identity>([
    [DEVELOPER_CREDENTIALS.accessKeyId, { credentials: DEVELOPER_CREDENTIALS }],
  ]);

  credentialsFor(roleArn: string): Credentials {
    const derive = (part: string): string => createHmac("sha256", this.seed).update(`${part} ${roleArn}`).digest("hex");
    const credentials = {
      accessKeyId: `LOCAL${derive("key").slice(0, 15).toUpperCase()}`,
      secretAccessKey: derive("secret"),
      sessionToken: derive("token"),
    };
    this.byAccessKey.set(credentials.accessKeyId, { credentials, roleArn });
    return credentials;
  }

  find(accessKeyId: string): Identity | undefined {
    return this.byAccessKey.get(accessKeyId);
  }
}
