import { type RecordShape, choice, list, optional, record, text } from "./shapes";

const ids = (prefix: string): ReturnType<typeof list> =>
  list(
    text({
      format: {
        pattern: new RegExp(`^${prefix}-[0-9a-zA-Z]{8,17}$`),
        expected: `an id such as ${prefix}-0123456789abcdef0`,
      },
    }),
    {
      min: 1,
      max: 16,
      whole: true,
    },
  );

const vpc = {
  subnets: optional(ids("subnet"), "The subnets of a `VPC`."),
  securityGroups: optional(ids("sg"), "The security groups of a `VPC`."),
};

export const network: RecordShape = record("Network", "Where it runs.", {
  mode: optional(choice(["PUBLIC", "VPC"], { plain: true }), "`VPC` when subnets are given, and otherwise `PUBLIC`."),
  ...vpc,
});

export const interpreterNetwork: RecordShape = record("InterpreterNetwork", "What the code can reach.", {
  mode: optional(
    choice(["SANDBOX", "PUBLIC", "VPC"], { plain: true }),
    "`VPC` when subnets are given, and otherwise `SANDBOX`, which has no internet.",
  ),
  ...vpc,
});
