import { arnOf } from "./arns";
import { type Rules, rules } from "./rules";

/** A REST API is only recorded, but its id becomes part of a host name and of ARNs, so it has AWS's form. */
export const REST_API_RULES: Rules = rules({
  type: "aws:apigateway/restApi:RestApi",
  naming: { property: "name", updatable: true },
  identify(_, { place, entropy }) {
    const id = entropy.slice(0, 10);
    return {
      id,
      arn: arnOf({ ...place, account: "" }, "apigateway", `/restapis/${id}`),
      executionArn: arnOf(place, "execute-api", id),
      rootResourceId: entropy.slice(10, 20),
    };
  },
});
