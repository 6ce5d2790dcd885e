import { ConstructRequest } from "@pulumi/pulumi/proto/provider_pb";

/**
 * Makes the component depend on whatever its inputs depend on, before Pulumi's SDK reads the request. Given
 * dependencies per input, the SDK crashes on a `null`, as in a tool's schema, and wraps a whole section from Java in
 * one Output. Outputs at the leaves keep their own dependencies.
 */
export function moveDependenciesToComponent(): void {
  const deserialize = ConstructRequest.deserializeBinary;
  ConstructRequest.deserializeBinary = (bytes) => {
    const request = deserialize(bytes);
    const urns = new Set(request.getDependenciesList());
    request.getInputdependenciesMap().forEach((input) => input.getUrnsList().forEach((urn) => urns.add(urn)));
    request.clearInputdependenciesMap();
    return request.setDependenciesList([...urns]);
  };
}
