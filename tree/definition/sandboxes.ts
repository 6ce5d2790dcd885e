import { description, ownTags } from "./common";
import { bucketName } from "./memory";
import { interpreterNetwork, network } from "./network";
import { role } from "./role";
import { type RecordShape, flag, optional, record, required, text } from "./shapes";

const recording = record("Recording", "Recordings of a browser's sessions.", {
  enabled: optional(flag({ plain: true }), "Whether sessions are recorded. By default they are not."),
  s3Location: optional(
    record("RecordingLocation", "A place in a bucket of this account.", {
      bucket: required(bucketName, "The bucket."),
      prefix: required(
        text({ format: { pattern: /^[^*?$]+$/, expected: "a prefix without *, ? or $, which IAM would interpret" } }),
        "What the recordings' keys start with.",
      ),
    }),
    "Where they go. The browser's role may write there.",
  ),
});

const signing = record("BrowserSigning", "Signatures that tell sites which agent is calling.", {
  enabled: optional(flag(), "Whether requests are signed.", false),
});

const shared = { description: description(1200), role, tags: ownTags };

export const browser: RecordShape = record("BrowserSettings", "A custom browser. Any change but tags replaces it.", {
  network: optional(network, "Where it runs; on the public network by default."),
  recording: optional(recording, "Recordings of its sessions."),
  signing: optional(signing, "Signatures that tell sites which agent is calling."),
  ...shared,
});

export const codeInterpreter: RecordShape = record(
  "CodeInterpreterSettings",
  "A custom code interpreter. Any change but tags replaces it.",
  { network: optional(interpreterNetwork, "What the code can reach; no internet by default."), ...shared },
);
