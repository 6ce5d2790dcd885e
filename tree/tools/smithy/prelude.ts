const PRIMITIVES = ["Boolean", "Byte", "Short", "Integer", "Long", "Float", "Double"];
const OTHERS = ["Blob", "String", "BigInteger", "BigDecimal", "Timestamp", "Document"];

const typeOf = (name: string): string => name.charAt(0).toLowerCase() + name.slice(1);

export const SIMPLE_TYPES: readonly string[] = [...PRIMITIVES, ...OTHERS].map(typeOf);

/** The shapes of `smithy.api`, which every model may use, and their types. */
export const PRELUDE_TYPES: ReadonlyMap<string, string> = new Map([
  ...[...PRIMITIVES, ...OTHERS].map((name) => [name, typeOf(name)] as const),
  ...PRIMITIVES.map((name) => [`Primitive${name}`, typeOf(name)] as const),
  ["Unit", "structure"],
]);

/** The traits of `smithy.api` whose value is a list. */
export const LIST_TRAITS: readonly string[] = ["auth", "enum", "examples", "references", "suppress", "tags"];

export const PRELUDE_TRAITS: readonly string[] = [
  ...LIST_TRAITS,
  ...`addedDefault authDefinition box clientOptional cors default deprecated documentation endpoint enumValue error
  eventHeader eventPayload externalDocumentation hostLabel http httpApiKeyAuth httpBasicAuth httpBearerAuth
  httpChecksumRequired httpDigestAuth httpError httpHeader httpLabel httpPayload httpPrefixHeaders httpQuery
  httpQueryParams httpResponseCode idRef idempotencyToken idempotent input internal jsonName length longPoll mediaType
  metadata mixin
  nestedProperties noReplace notProperty optionalAuth output paginated pattern private property protocolDefinition
  range readonly recommended requestCompression required requiresLength resourceIdentifier retryable sensitive since
  sparse streaming timestampFormat title trait traitValidators uniqueItems unitType unstable xmlAttribute xmlFlattened
  xmlName xmlNamespace`.split(/\s+/),
];

export const UNIT = "smithy.api#Unit";
