import type { BrowserSettings, CodeInterpreterSettings } from "./generated/types";
import { type NetworkSpec, readNetwork } from "./network";
import type { Reading, Tags } from "./reading";
import { type RoleSpec, readRole } from "./role";
import type { Site } from "./site";
import { quote } from "./suggest";

export interface CodeInterpreterSpec extends Pick<CodeInterpreterSettings, "description"> {
  key: string;
  network: NetworkSpec;
  role: RoleSpec;
  tags?: Tags;
}

export interface BrowserSpec extends CodeInterpreterSpec, Pick<BrowserSettings, "recording" | "signing"> {}

export function readBrowser(written: BrowserSettings, key: string, site: Site, reading: Reading): BrowserSpec {
  reading.claim(`the browser key ${quote(key)}`, site);
  const { enabled, s3Location } = written.recording ?? {};
  if (enabled && !s3Location) site.at("recording").error("has nowhere to go. Add s3Location, with bucket and prefix.");
  if (s3Location && enabled === undefined) site.at("recording").warn("records nothing until you add enabled: true.");
  return {
    ...readSandbox(written, key, site, reading),
    network: readNetwork(written.network, site.at("network")),
    recording: s3Location && { enabled: enabled ?? false, s3Location },
    signing: written.signing,
  };
}

export function readCodeInterpreter(
  written: CodeInterpreterSettings,
  key: string,
  site: Site,
  reading: Reading,
): CodeInterpreterSpec {
  reading.claim(`the code interpreter key ${quote(key)}`, site);
  return {
    ...readSandbox(written, key, site, reading),
    network: readNetwork(written.network, site.at("network"), "SANDBOX"),
  };
}

function readSandbox(
  { description, role, tags }: CodeInterpreterSettings,
  key: string,
  site: Site,
  reading: Reading,
): Omit<CodeInterpreterSpec, "network"> {
  return { key, description, role: readRole(role, site.at("role"), reading), tags: reading.tagsOf(tags, site) };
}
