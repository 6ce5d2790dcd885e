import * as pulumi from "@pulumi/pulumi";
import { readAiTree } from "../tree";
import { type Agent, agentOf } from "./agent";
import type { LambdaFunction } from "./children";
import { Context } from "./context";
import { accept } from "./errors";
import { functionOf } from "./function";
import { type Gateway, gatewayOf } from "./gateway";
import type { AiArgs } from "./generated/args";

const TYPE = "agentcore:index:Ai";

/** Tools, gateways and agents, with the roles, permissions and keys that link them. */
export class Ai extends pulumi.ComponentResource {
  readonly functions: Record<string, LambdaFunction>;
  /** By key. When none is declared, the one that serves every tool has the key `default`. */
  readonly gateways: Record<string, Gateway>;
  readonly agents: Record<string, Agent>;

  constructor(name: string, args: AiArgs, opts?: pulumi.ComponentResourceOptions) {
    const result = readAiTree(args, process.cwd());
    const tree = accept(result);
    // Arguments given to `super` are stored in the state, and these may hold secrets as plain strings.
    super(TYPE, name, {}, opts);
    const context = new Context(this, TYPE, name, result);
    const byKey = <Spec extends { key: string }, Created>(
      specs: Spec[],
      create: (spec: Spec, context: Context) => Created,
    ): Record<string, Created> => Object.fromEntries(specs.map((spec) => [spec.key, create(spec, context)]));

    this.functions = byKey(tree.functions, functionOf);
    this.gateways = byKey(tree.gateways, gatewayOf);
    this.agents = byKey(tree.agents, agentOf);
    this.registerOutputs();
  }
}
