import { matchesAny } from "../patterns";
import type { Rule } from "../rule";

export const gatewayNoDebugExceptions: Rule = {
  name: "gateway-no-debug-exceptions",
  description: "A gateway keeps the details of errors from its callers.",
  fix: "Remove `exceptionLevel`.",
  level: "advisory",
  severity: "medium",
  kinds: ["gateway"],
  check({ inputs }, { fail }) {
    if (inputs.at("exceptionLevel").text() === "DEBUG") fail("has the exception level DEBUG");
  },
};

export const policyEngineEnforced: Rule = {
  name: "policy-engine-enforced",
  description: "A gateway's Cedar policies are enforced.",
  fix: "Set the mode to `ENFORCE`.",
  level: "advisory",
  severity: "medium",
  kinds: ["gateway"],
  check({ inputs }, { fail }) {
    if (inputs.at("policyEngineConfiguration.mode").text() === "LOG_ONLY") fail("only logs what its policies deny");
  },
};

const SECRET_WORD = /((^|_)(PASSWD|PASSPHRASE|TOKEN|CREDENTIALS?|(API|ACCESS|PRIVATE)_?KEYS?)|SECRETS?|PASSWORD)(_|$)/;

/** Names such as `TOKEN_URL` say something about a secret, and hold none. */
const ABOUT_A_SECRET =
  /^MAX_|_(ARN|ID|NAME|VERSION|TYPE|URL|URI|ENDPOINT|PATH|FILE|HEADER|PROVIDER|LIMIT|BUDGET|COUNT|TTL)$/;

const URL_WITH_PASSWORD = /^[\w+.-]+:\/\/[^/:@]*:[^/@]+@/;

function looksSecret(name: string): boolean {
  const words = name.replace(/(?<=[a-z])(?=[A-Z])/g, "_").toUpperCase();
  return SECRET_WORD.test(words) && !ABOUT_A_SECRET.test(words);
}

export const environmentNoSecrets: Rule = {
  name: "environment-no-secrets",
  description: "An agent's environment holds no secret, since whoever may describe the agent can read it.",
  fix: "Keep the secret in Secrets Manager and pass its ARN, or add the name to this rule's `allowedVariables`.",
  level: "advisory",
  severity: "high",
  options: { allowedVariables: "Names, or globs, of variables that only look like secrets." },
  kinds: ["runtime", "harness"],
  check({ inputs }, { options: { allowedVariables = [] }, fail }) {
    for (const [name, { knownText }] of inputs.at("environmentVariables").entries()) {
      const isHarmless = knownText?.startsWith("arn:") || matchesAny(name, allowedVariables);
      const isSecret = looksSecret(name) || URL_WITH_PASSWORD.test(knownText ?? "");
      if (isSecret && !isHarmless) fail(`has a variable named ${JSON.stringify(name)}`);
    }
  },
};
