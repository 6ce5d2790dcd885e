import type { Tool } from "@modelcontextprotocol/sdk/types.js";
import { complaint } from "../../gateway/arguments";
import { type CredentialDefaults, Upstream } from "../../outbound";
import { CALL_TIMEOUT_MS, type OutboundRequest } from "../../outbound/send";
import { type GatewayTool, type TargetSite, textResult } from "../kind";
import type { Operation } from "./operation";
import { requestFor, UnsendableArgument } from "./request";

export function httpTool(operation: Operation, { target }: TargetSite, defaults?: CredentialDefaults): GatewayTool {
  return {
    definition: definitionOf(operation),
    async call(args, { plane, gateway }) {
      let request: OutboundRequest;
      try {
        request = requestFor(operation, args);
      } catch (error) {
        if (error instanceof UnsendableArgument) return textResult(complaint([error.message]), true);
        throw error;
      }
      const upstream = new Upstream({ plane, gateway, target }, defaults);
      const response = await upstream.send(request, AbortSignal.timeout(CALL_TIMEOUT_MS));
      const text = await response.text();
      if (response.ok) return textResult(text);
      const cause = `status: ${response.status} - ${upstream.conceal(text)}`;
      return textResult(`OpenAPIClientException - Error executing HTTP request for ${operation.name}: ${cause}`, true);
    },
  };
}

/** Fields of one name, such as an id in both path and body, share one argument, whose schema is the first's. */
function definitionOf({ name, description, fields }: Operation): Tool {
  const properties = new Map<string, object>();
  for (const { argument, schema } of fields) if (!properties.has(argument)) properties.set(argument, schema);
  const required = [...new Set(fields.filter((field) => field.required).map(({ argument }) => argument))];
  return {
    name,
    description,
    inputSchema: {
      type: "object",
      properties: Object.fromEntries(properties),
      ...(required.length > 0 && { required }),
    },
  };
}
