import { createHash } from "node:crypto";
import { stripVTControlCharacters } from "node:util";
import * as z from "zod";
import { callAction } from "../volcengine/actions";
import { agentKitApi } from "../volcengine/agentkit";
import { parseReply } from "../volcengine/http";
import { type Call, secondsLeft } from "./call";

interface CodeInput {
  code: string;
  language: string;
  timeout: number;
  exec_dir: string;
  env?: Record<string, string>;
  hard_timeout: number;
  max_output_length: number;
}

/** Time for an answer to travel from the sandbox, and for the launcher to report from within it. */
const GRACE_SECONDS = 10;
const DEFAULT_TTL_SECONDS = 1800;

const Reply = z.object({ Result: z.object({ Result: z.string() }) });

const Execution = z.object({
  success: z.boolean(),
  message: z.string().nullish(),
  data: z.object({ outputs: z.array(z.object({ text: z.string().nullish(), ename: z.string().nullish() })) }).nullish(),
});

/** A hash, because ids that are merely joined can collide and give one user another's sandbox. */
const sandboxSession = ({ agent, user, session }: Call): string =>
  createHash("sha256")
    .update(JSON.stringify([agent, user, session]))
    .digest("hex")
    .slice(0, 40);

const fitted = (seconds: number, call: Call): number =>
  Math.max(1, Math.min(seconds, secondsLeft(call) - GRACE_SECONDS));

interface Operation {
  toolId: string | undefined;
  type: "RunCode" | "ExecBash";
  payload: object;
  ttl?: number;
}

async function invoke({ toolId, type, payload, ttl }: Operation, call: Call): Promise<string> {
  const body = {
    ToolId: toolId || call.settings.AGENTKIT_TOOL_ID,
    UserSessionId: sandboxSession(call),
    OperationType: type,
    OperationPayload: JSON.stringify(payload),
    Ttl: ttl,
  };
  const reply = await callAction(call, agentKitApi(call.settings, "sandboxes"), { name: "InvokeTool", body }, Reply);
  return reply.Result.Result;
}

export function runCode(input: CodeInput, call: Call): Promise<string> {
  const { code, language, exec_dir, env, max_output_length } = input;
  const timeout = fitted(input.timeout, call);
  const ttl = Number(call.settings.AGENTKIT_TOOL_TTL || DEFAULT_TTL_SECONDS);
  if (!Number.isInteger(ttl)) throw new Error("AGENTKIT_TOOL_TTL must be a whole number of seconds.");
  const sandbox = { toolId: call.settings.AGENTKIT_TOOL_ID_SCRIPT, ttl };
  if (!/^(bash|shell)$/i.test(language)) {
    return invoke({ ...sandbox, type: "RunCode", payload: { code, timeout, kernel_name: language } }, call);
  }
  const hard_timeout = fitted(input.hard_timeout, call);
  const payload = { command: code, timeout, exec_dir, env, hard_timeout, max_output_length };
  return invoke({ ...sandbox, type: "ExecBash", payload }, call);
}

/** Python that runs the sandbox's agent. The job travels as base64, so that no prompt can become code. */
function launcher(job: { prompt: string; env: object; seconds: number }): string {
  return `import base64, json, os, subprocess
job = json.loads(base64.b64decode("${Buffer.from(JSON.stringify(job)).toString("base64")}"))
env = {**os.environ, **job["env"]}
env["PYTHONPATH"] = os.pathsep.join(filter(None, [env.get("SRV_PYTHONPATH"), env.get("PYTHONPATH")]))
try:
    done = subprocess.run(["python", "agent.py", job["prompt"]], cwd="/home/gem/veadk_skills", env=env,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=job["seconds"])
except subprocess.TimeoutExpired as late:
    print((late.output or b"").decode(errors="replace"))
    raise
print(done.stdout.decode(errors="replace"))
done.check_returncode()
`;
}

export async function coding(input: { workflow_prompt: string; timeout: number }, call: Call): Promise<string> {
  const { AGENTKIT_TOOL_ID_OPENCODE: toolId, SKILL_SPACE_ID } = call.settings;
  const timeout = fitted(input.timeout, call);
  const env = { TOOL_USER_SESSION_ID: sandboxSession(call), SKILL_SPACE_ID };
  const code = launcher({ prompt: input.workflow_prompt, env, seconds: Math.max(1, timeout - GRACE_SECONDS) });
  const output = await invoke({ toolId, type: "RunCode", payload: { code, timeout, kernel_name: "python3" } }, call);
  const { success, message, data } = parseReply(output, Execution);
  const outputs = data?.outputs ?? [];
  const report = stripVTControlCharacters(outputs.map(({ text }) => text ?? "").join(""));
  const exception = outputs.find(({ ename }) => ename)?.ename;
  if (success && !exception) return report.trim() ? report : "The task finished and printed nothing.";
  throw new Error(["The task did not succeed.", message, exception, report].filter(Boolean).join("\n"));
}
