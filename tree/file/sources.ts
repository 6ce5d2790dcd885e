import fs from "node:fs";
import path from "node:path";
import { Document, DocumentError, readText } from "../document";
import type { Ai } from "../generated/types";
import { type Later, UNKNOWN_ENTRIES, whenKnown } from "../later";
import { closest, quote, suggest } from "../suggest";
import { dotenvFiles, readDotenv } from "./dotenv";
import { type Identified, generatedIds } from "./ids";
import { TREE_SCHEMA } from "./intrinsics";
import { parseSecureValue } from "./lookups";
import { filesNamedIn, isCode, staysOutOfZips } from "./named-files";
import { Node } from "./node";
import type { Outline } from "./outline";
import type { Resolver, Sources } from "./resolver";

/** What a file's variables are given from outside. */
export type FileInputs = Pick<Ai, "options" | "params" | "references"> & { stage: string };

const FALLBACK = "or add a fallback after a comma";
const SOURCES = ["self", "sls", "opt", "param", "env", "file", "aws", "ssm", "strToBool"];
const AWS_VARIABLES = { region: "AWS::Region", accountId: "AWS::AccountId", partition: "AWS::Partition" };

const own = <T>(map: Readonly<Record<string, T>> | undefined, key: string): T | undefined =>
  map && Object.hasOwn(map, key) ? map[key] : undefined;

const keysOf = (address: string): string[] => address.split(/[.[\]]/).filter(Boolean);

/** Where the variables and CloudFormation functions of one file get their values. */
export class FileSources implements Sources {
  /** The file's own `provider.region`. A deployment elsewhere is refused, so it is the region. */
  region?: string;
  private readonly resolver: Resolver;
  private readonly included = new Map<string, Node>();
  private readonly dotenvFiles: string[];
  private dotenv?: Record<string, string>;
  private ids?: Map<string, Identified[]>;

  constructor(
    private readonly root: Node,
    private readonly inputs: FileInputs,
    private readonly outline: Outline,
  ) {
    this.resolver = outline.resolver;
    this.dotenvFiles = dotenvFiles(outline.at(root, "useDotenv")?.value, inputs.stage, this.resolver.folder);
    this.resolver.report.addPrivateFiles([...this.dotenvFiles, ...filesNamedIn(root.value, this.resolver.folder)]);
  }

  answer(source: string, parameters: string[], address: string, asker: Node): Node {
    const { stage, options } = this.inputs;
    if (source === "self") return this.self(address, asker);
    if (source === "file") return this.resolver.descend(this.file(parameters.join(), asker), keysOf(address));
    if (source === "param") return this.param(address, asker);
    if (source === "env") return asker.holding(this.environmentVariable(address, asker), "environment");
    if (source === "opt") return asker.holding(address === "stage" ? stage : own(options, address));
    if (source === "sls" && address === "stage") return asker.holding(stage);
    if (source === "ssm") return asker.holding(this.parameter(address, parameters, asker));
    if (source === "strToBool") return asker.holding(this.flag(parameters.join(), asker));
    if (source === "aws" && address.startsWith("ssm:")) return this.answer("ssm", [], address.slice(4), asker);
    const pseudo = source === "aws" && own(AWS_VARIABLES, address);
    if (pseudo) return asker.holding(this.named(pseudo, asker));

    const name = `${source}${parameters.length > 0 ? `(${parameters.join()})` : ""}:${address}`;
    const likely = [...SOURCES.map((known) => `${known}:${address}`), "sls:stage", "aws:region", "aws:accountId"];
    const candidates = /^(cf|s3|output)$/.test(source) ? [] : likely.filter((other) => other !== name);
    return asker.holding(this.reference(name, asker, candidates));
  }

  unknown(source: string): Later<string> | undefined {
    return source === "param" ? own(this.inputs.params, UNKNOWN_ENTRIES) : undefined;
  }

  fixFor(source: string): string {
    const { stage } = this.inputs;
    const fixes: Record<string, string> = {
      self: "Check the path",
      file: "Check the file's path and the key",
      env: `Set it in the environment, in .env or in .env.${stage}`,
      opt: "Give it in options (--option on the command line)",
      param: `Give it in params (--param on the command line) or under stages.${stage}.params`,
      ssm: "Create the parameter, give it in references as ssm:NAME",
    };
    return `${own(fixes, source) ?? "Give it in references"}, ${FALLBACK}.`;
  }

  named(name: string, asker: Node): unknown {
    const given = own(this.inputs.references, name);
    if (given !== undefined) return given;
    if (name.startsWith("AWS::")) return this.pseudoParameter(name, asker);
    const [id = "", ...rest] = name.split(".");
    this.ids ??= generatedIds(this.root, this.outline);
    const [found, namesake] = this.ids.get(id) ?? [];
    if (!found) {
      const suffix = name.slice(id.length);
      return this.reference(
        name,
        asker,
        [...this.ids.keys()].map((other) => other + suffix),
      );
    }
    if (namesake) {
      const [first, second] = [found, namesake].map(({ resource }) => `${resource.section}.${resource.key}`);
      this.resolver.fail(asker, `${id} could be ${first} or ${second}. Rename one of them.`);
    }
    const attribute = own(found.attributes, rest.join("."));
    if (!attribute) {
      const fix = suggest(rest.join("."), Object.keys(found.attributes).filter(Boolean));
      this.resolver.fail(asker, `${id} has no attribute ${quote(rest.join(".") || "Ref")} here. ${fix}`);
    }
    return this.resolver.lookups.ask({ kind: "resource", ...found.resource, attribute }, this.resolver.siteOf(asker));
  }

  reference(name: string, asker: Node, alsoLikely: string[] = []): Later<string> {
    const { references = {} } = this.inputs;
    const given = own(references, name) ?? own(references, UNKNOWN_ENTRIES);
    if (given !== undefined) return given;
    const meant = closest(name, [...Object.keys(references), ...alsoLikely]);
    return this.resolver.fail(
      asker,
      `${quote(name)} is nothing that this tree deploys or can look up. Give its value in references ` +
        `(--reference ${quote(`${name}=VALUE`)} on the command line).${meant ? ` Or did you mean ${quote(meant)}?` : ""}`,
    );
  }

  private pseudoParameter(name: string, asker: Node): unknown {
    const scope = (part: "partition" | "region" | "account"): Later<string> =>
      this.resolver.lookups.ask({ kind: "scope", part });
    if (name === "AWS::NoValue") return undefined;
    if (name === "AWS::Region") return this.region ?? scope("region");
    if (name === "AWS::AccountId") return scope("account");
    if (name === "AWS::Partition") return scope("partition");
    if (name === "AWS::URLSuffix") {
      return whenKnown(scope("partition"), (known) => (known === "aws-cn" ? "amazonaws.com.cn" : "amazonaws.com"));
    }
    const { outline, root } = this;
    const service = name === "AWS::StackName" && outline.word(outline.at(root, "service"));
    if (service) return outline.word(outline.at(root, "provider", "stackName")) ?? `${service}-${this.inputs.stage}`;
    return this.reference(name, asker, Object.values(AWS_VARIABLES));
  }

  private self(address: string, asker: Node): Node {
    const found = this.resolver.descend(this.root, keysOf(address));
    const { stage } = this.inputs;
    if (address === "provider.region" && found.value === undefined)
      return asker.holding(this.named("AWS::Region", asker));
    if (address !== "provider.stage") return found;
    if (found.value === undefined) return asker.holding(stage);
    if (this.outline.word(found) !== stage) {
      this.resolver
        .siteOf(found)
        .warn(
          `is not the stage ${quote(stage)}, yet \${self:provider.stage} reads it. Use \${sls:stage} for the stage.`,
        );
    }
    return found;
  }

  private param(name: string, asker: Node): Node {
    const given = own(this.inputs.params, name);
    if (given !== undefined) return asker.holding(given);
    for (const stage of [this.inputs.stage, "default"]) {
      for (const keys of [
        ["stages", stage, "params", name],
        ["params", stage, name],
      ]) {
        const found = this.resolver.descend(this.root, keys);
        if (found.value !== undefined && found.value !== null) return found;
      }
    }
    return asker.holding(undefined);
  }

  private environmentVariable(name: string, asker: Node): string | undefined {
    this.dotenv ??= this.reading(asker, "a .env file", () => readDotenv(this.dotenvFiles));
    return own(process.env, name) ?? own(this.dotenv, name);
  }

  private parameter(name: string, settings: string[], asker: Node): unknown {
    const { lookups } = this.resolver;
    const raw = settings.includes("raw");
    const given = own(this.inputs.references, `ssm:${name}`);
    if (given !== undefined) {
      return whenKnown(lookups.secret(given), (text) => (raw ? text : parseSecureValue(text)));
    }
    const region = settings.find((setting) => !["raw", "noDecrypt", ""].includes(setting));
    const request = { kind: "parameter", name, region, raw, decrypt: !settings.includes("noDecrypt") } as const;
    return lookups.ask(request, this.resolver.siteOf(asker));
  }

  private flag(text: string, asker: Node): boolean {
    if (!/^(true|false|0|1)$/i.test(text)) this.resolver.fail(asker, "strToBool takes true, false, 1 or 0.");
    return /^(true|1)$/i.test(text);
  }

  private file(relative: string, asker: Node): Node {
    const file = path.resolve(this.resolver.folder, relative);
    if (isCode(file)) {
      this.resolver.fail(
        asker,
        `${relative} is code, which is not run. Compute the value in the program, and give it in params.`,
      );
    }
    if (staysOutOfZips(file)) this.resolver.report.addPrivateFiles([file]);
    if (!fs.existsSync(file)) return asker.holding(undefined);
    const node =
      this.included.get(file) ??
      this.reading(asker, relative, () => {
        const text = readText(file);
        if (!/\.(ya?ml|json|tfstate)$/i.test(file)) return asker.holding(text);
        const document = new Document(text, TREE_SCHEMA);
        this.resolver.report.addPrivateFiles(filesNamedIn(document.value, this.resolver.folder));
        return new Node(document.value, { file, document });
      });
    this.included.set(file, node);
    return node;
  }

  private reading<T>(asker: Node, name: string, read: () => T): T {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof DocumentError)) throw error;
      return this.resolver.fail(asker, `${name}${error.line ? ` (line ${error.line})` : ""} ${error.message}`);
    }
  }
}
