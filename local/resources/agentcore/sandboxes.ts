import { ROLE_ARN } from "../arns";
import { invalid } from "../errors";
import { everythingButTags, type Rules, rules } from "../rules";
import { TYPES } from "../types";
import { agentcoreArn, idOf, NAME, networkFields, TAGS, verifyRole } from "./common";

interface Sandbox {
  name: string;
  executionRoleArn?: string;
}

const shared = {
  naming: { property: "name", conflict: "ConflictException" },
  required: ["networkConfiguration"],
  createOnly: everythingButTags,
};
const FIELDS = { name: NAME, executionRoleArn: ROLE_ARN, ...TAGS };

const browser = rules<Sandbox & { browserArn: string; recording?: { enabled?: boolean } }>({
  ...shared,
  type: TYPES.browser,
  fields: { ...FIELDS, ...networkFields("vpcConfig") },
  identify({ name }, { place, entropy }) {
    const id = idOf(name, entropy);
    return { id, browserId: id, browserArn: agentcoreArn(place, `browser-custom/${id}`) };
  },
  verify({ executionRoleArn, browserArn, recording }, context) {
    if (recording?.enabled && !executionRoleArn) invalid("A browser that records needs an execution role.");
    verifyRole(context, executionRoleArn, browserArn);
  },
});

const codeInterpreter = rules<Sandbox & { codeInterpreterArn: string }>({
  ...shared,
  type: TYPES.codeInterpreter,
  fields: { ...FIELDS, ...networkFields("vpcConfig", "SANDBOX") },
  identify({ name }, { place, entropy }) {
    const id = idOf(name, entropy);
    return { id, codeInterpreterId: id, codeInterpreterArn: agentcoreArn(place, `code-interpreter-custom/${id}`) };
  },
  verify: (state, context) => verifyRole(context, state.executionRoleArn, state.codeInterpreterArn),
});

export const SANDBOX_RULES: Rules[] = [browser, codeInterpreter];
