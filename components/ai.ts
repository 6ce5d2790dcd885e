import * as pulumi from "@pulumi/pulumi";
import { type Result, readAiTree } from "../tree";
import { type Agent, agentOf } from "./agent";
import type { Browser, CodeInterpreter, LambdaFunction, Memory } from "./children";
import { Context } from "./context";
import { type Credential, credentialOf } from "./credentials";
import { accept } from "./errors";
import { functionOf } from "./function";
import { type Gateway, gatewayOf } from "./gateway";
import type { AiArgs } from "./generated/args";
import { memoryOf } from "./memory";
import { supplyLookups } from "./references";
import { browserOf, codeInterpreterOf } from "./sandboxes";

const TYPE = "agentcore:index:Ai";

/** @internal Takes the place of the arguments when a command has read them already. */
export class ReadArguments {
  constructor(readonly result: Result) {}
}

/** Tools, gateways and agents, with the roles, permissions and keys that link them. */
export class Ai extends pulumi.ComponentResource {
  readonly functions: Record<string, LambdaFunction>;
  readonly credentials: Record<string, Credential>;
  /** By key. When none is declared, the one that serves every tool has the key `default`. */
  readonly gateways: Record<string, Gateway>;
  readonly agents: Record<string, Agent>;
  /** The entries of `memory`. An agent's own is a property of that agent. */
  readonly memory: Record<string, Memory>;
  readonly browsers: Record<string, Browser>;
  readonly codeInterpreters: Record<string, CodeInterpreter>;

  constructor(name: string, args: AiArgs, opts?: pulumi.ComponentResourceOptions) {
    const result = args instanceof ReadArguments ? args.result : readAiTree(args, process.cwd(), pulumi.getStack());
    const tree = accept(result);
    // Arguments given to `super` are stored in the state, and these may hold secrets as plain strings.
    super(TYPE, name, {}, opts);
    const context = new Context(this, TYPE, name, result);

    this.functions = context.byKey(tree.functions, functionOf);
    this.credentials = context.byKey(tree.credentials, credentialOf);
    this.gateways = context.byKey(tree.gateways, gatewayOf);
    this.agents = context.byKey(tree.agents, agentOf);
    this.memory = context.byKey(tree.memories, memoryOf);
    this.browsers = context.byKey(tree.browsers, browserOf);
    this.codeInterpreters = context.byKey(tree.codeInterpreters, codeInterpreterOf);
    supplyLookups(tree, this, context);
    this.registerOutputs();
  }
}
