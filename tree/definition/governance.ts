import { arnFormat, reference } from "./common";
import { functionReference } from "./function";
import {
  type Fields,
  type NumberShape,
  choice,
  either,
  flag,
  integer,
  list,
  map,
  optional,
  record,
  required,
  text,
} from "./shapes";

const word = text({ plain: true });
const bound: NumberShape = { kind: "number", plain: true };

const argumentLimit = record("ArgumentLimit", "The values that an argument may have. A call must give it.", {
  min: optional(bound, "The least that a number may be."),
  max: optional(bound, "The most that a number may be."),
  oneOf: optional(list(word, { min: 1, max: 200, restricts: true }), "The only values that it may have."),
});

const roleArn = text({
  format: arnFormat(
    "iam",
    String.raw`:\d{12}:role/\S*[\w+=,.@-]`,
    "a role's ARN, such as arn:aws:iam::123456789012:role/name",
  ),
});

const accessRule = record("AccessRule", "Lets callers call tools.", {
  allow: required(
    list(word, { min: 1 }),
    "The tools: keys of `tools`, single tools as `<key>___<tool name>`, or `*` for all.",
  ),
  agents: optional(list(reference, { min: 1, max: 25 }), "Behind `AWS_IAM`: keys of `agents` that may call them."),
  roles: optional(list(roleArn, { min: 1, max: 25 }), "Behind `AWS_IAM`: ARNs of further roles that may call them."),
  claims: optional(
    map(list(word, { min: 1, max: 200 }), { min: 1, max: 20, restricts: true }),
    "Behind `CUSTOM_JWT`: claims that a token must all carry, each equal to one of the values given.",
  ),
  anyone: optional(flag({ plain: true }), "In place of callers: everyone whom the authorizer lets in may call them."),
  arguments: optional(
    map(argumentLimit, { min: 1, max: 20, restricts: true }),
    "Limits that a call's arguments must all keep.",
  ),
});

const interceptor = either(
  text(),
  record("Interceptor", "A function that sees each message and may change it.", {
    function: required(functionReference, "A key of `functions`, or an ARN."),
    passRequestHeaders: optional(
      flag({ plain: true }),
      "Shows it the request's headers, which hold the caller's token. Off by default.",
    ),
  }),
);

const interceptors = record("Interceptors", "Functions around every request: keys of `functions`, or ARNs.", {
  request: optional(interceptor, "Runs first. It may change the request, or answer in the tool's place."),
  response: optional(interceptor, "Runs last. It may change the response."),
});

const rateLimit = record("RateLimit", "How often something may be called. Give `tool`, `caller` or both.", {
  tool: optional(
    word,
    "A key of `tools`, whose tools are counted together; one tool as `<key>___<tool name>`; or `*` for each tool apart.",
  ),
  caller: optional(
    text({ max: 256 }),
    "`*` to count each caller apart, or one caller: a role's ARN behind `AWS_IAM`, a value of `claim` behind `CUSTOM_JWT`.",
  ),
  claim: optional(
    text({
      plain: true,
      max: 63,
      format: { pattern: /^[a-zA-Z_][\w.-]*\w$/, expected: "two or more letters, digits and _.-" },
    }),
    "Behind `CUSTOM_JWT`: the claim that tells callers apart; `sub` by default.",
  ),
  requests: required(integer({ min: 0, max: 10_000_000 }), "How many requests pass in a period. 0 lets none pass."),
  period: optional(choice(["second", "minute"], { plain: true }), "The period.", "minute"),
});

/** The keys of a gateway that say who may call what, and how often. */
export const governance: Fields = {
  policies: optional(
    list(either(word, accessRule), { min: 1, max: 1000, restricts: true }),
    "Access rules: Cedar text, paths of Cedar files, or the short form. With any, what none allows is refused.",
  ),
  policyMode: optional(
    choice(["ENFORCE", "LOG_ONLY"], { plain: true }),
    "`LOG_ONLY` records what `policies` decide and refuses nothing. `ENFORCE` by default.",
  ),
  interceptors: optional(interceptors, "Functions that see, and may change, each request and response."),
  rateLimits: optional(
    list(rateLimit, { max: 1000 }),
    "How often tools may be called. These need the `aws-native` provider, in the same account and region.",
  ),
};
