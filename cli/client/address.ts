import { Failure } from "../failure";

const AWS_HOST = /\.(amazonaws\.com(\.cn)?|api\.aws)$/;
/** Anyone can have a name under amazonaws.com, such as a bucket's or a load balancer's, but none of these. */
const AGENTCORE_HOST =
  /^(?:[a-z0-9-]+\.gateway\.)?bedrock-agentcore(?:-fips)?\.([a-z]{2}(?:-[a-z]+)+-\d+)\.(?:amazonaws\.com(?:\.cn)?|api\.aws)$/;
const ARN =
  /^arn:(aws[a-z-]*):([a-z-]+):([a-z]{2}(?:-[a-z]+)+-\d+):\d{12}:(gateway|runtime|function)[/:]([\w-]+)(?:\/runtime-endpoint\/(\w+)|:[\w$-]+)?$/;

export interface Arn {
  region: string;
  type: "gateway" | "runtime" | "function";
  id: string;
  /** A runtime's endpoint. */
  qualifier: string;
  domain: string;
}

export const isAddress = (text: string): boolean => /^(arn:|https?:\/\/)/i.test(text);

export const isAws = (protocol: string, hostname: string): boolean => protocol === "https:" && AWS_HOST.test(hostname);

/** The region of an address that is AgentCore's own. */
export function agentCoreRegion({ protocol, hostname }: URL): string | undefined {
  return protocol === "https:" ? AGENTCORE_HOST.exec(hostname)?.[1] : undefined;
}

export function parseArn(arn: string): Arn {
  const [, partition, , region, type, id, qualifier = "DEFAULT"] = ARN.exec(arn) ?? [];
  if (!region || !id) throw new Failure(`${arn} is not the ARN of a gateway, an agent's runtime or a function.`);
  const domain = partition === "aws-cn" ? "amazonaws.com.cn" : "amazonaws.com";
  return { region, type: type as Arn["type"], id, qualifier, domain };
}

export function parseUrl(address: string): URL {
  if (!URL.canParse(address)) throw new Failure("the address is not a URL.");
  const url = new URL(address);
  if (url.username || url.password) throw new Failure("the URL holds a password. Remove it, and use --token.");
  return url;
}

/** The URL of a gateway or an agent that is named by URL or ARN. */
export function urlOf(address: string): string {
  if (!address.startsWith("arn:")) return parseUrl(address).href;
  const { region, type, id, qualifier, domain } = parseArn(address);
  if (type === "function") throw new Failure("a function is called through its gateway. Name that instead.");
  if (type === "gateway") return `https://${id}.gateway.bedrock-agentcore.${region}.${domain}/mcp`;
  const runtime = encodeURIComponent(address.replace(/\/runtime-endpoint\/.*/, ""));
  return `https://bedrock-agentcore.${region}.${domain}/runtimes/${runtime}/invocations?qualifier=${qualifier}`;
}
