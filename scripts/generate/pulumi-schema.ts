import manifest from "../../package.json";
import { ROOTS } from "../../tree/definition";
import { OUTPUTS } from "../../tree/definition/outputs";
import {
  type ChoiceShape,
  type EitherShape,
  type Field,
  type RecordShape,
  type Shape,
  jsonTypeOf,
  partsOf,
  takesOutput,
} from "../../tree/definition/shapes";

type Spec = Record<string, unknown>;

const PACKAGE = "agentcore";
const ANY: Spec = { $ref: "pulumi.json#/Any" };

const LANGUAGES = {
  csharp: { namespaces: { [PACKAGE]: "AgentCore" }, respectSchemaVersion: true },
  go: { generateExtraInputTypes: true, respectSchemaVersion: true },
  nodejs: { respectSchemaVersion: true },
  python: { inputTypes: "classes-and-dicts", pyproject: { enabled: true }, respectSchemaVersion: true },
};

const tokenOf = (name: string): string => `${PACKAGE}:index:${name}`;
const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

/** `python3.13` becomes `Python3_13`, and `AWS_IAM` becomes `AwsIam`. */
function constantName(value: string): string {
  const words = value.replace(/(?<=\d)\.(?=\d)/g, "\0").split(/[^A-Za-z\d\0]+/);
  const name = words.map((word) => capitalised(/[a-z]/.test(word) ? word : word.toLowerCase())).join("");
  return name.replaceAll("\0", "_");
}

/** Java has no type for a map or list with Outputs in it, only for an Output of one. The provider takes that apart. */
function holdsOutputs(shape: Shape): boolean {
  return (shape.kind === "list" || shape.kind === "map") && partsOf(shape).every(takesOutput);
}

/** Describes the shapes of one direction, and collects the named types that they need. */
class Describer {
  readonly types: Record<string, Spec> = {};
  private readonly enumNames = new Map<ChoiceShape, string>();

  constructor(private readonly direction: "inputs" | "outputs") {}

  members({ name, fields }: RecordShape): { properties: Spec; required?: string[] } {
    const entries = Object.entries(fields);
    const required = entries.filter(([, field]) => field.required).map(([key]) => key);
    return {
      properties: Object.fromEntries(
        entries.map(([key, field]) => [key, this.property(field, name + capitalised(key))]),
      ),
      required: required.length > 0 ? required : undefined,
    };
  }

  private property(field: Field, place: string): Spec {
    const type = this.typeOf(field.shape, place);
    if (field.default === undefined) return { ...type, description: field.doc };
    // A schema holds only the defaults of simple types. The components fill in all of them anyway.
    const isSimple = field.shape.kind !== "either" && !Array.isArray(field.default);
    return {
      ...type,
      description: `${field.doc} Defaults to \`${JSON.stringify(field.default)}\`.`,
      default: isSimple ? field.default : undefined,
    };
  }

  private typeOf(shape: Shape, place: string): Spec {
    if (shape.kind === "free") return ANY;
    if (shape.kind === "either") return this.union(shape, place);
    return { ...this.bareTypeOf(shape, place), ...this.plainUnless(takesOutput(shape) || holdsOutputs(shape)) };
  }

  private bareTypeOf(shape: Shape, place: string): Spec {
    const type = jsonTypeOf(shape);
    switch (shape.kind) {
      case "choice":
        // With `string` beside the constants, every SDK also takes the word as a tree file spells it.
        return { type, oneOf: [{ type }, this.enumeration(shape, place)] };
      case "list":
        return { type, items: this.typeOf(shape.item, place) };
      case "map":
        return { type, additionalProperties: this.typeOf(shape.value, place) };
      case "record":
        return this.named(shape.name, { type, description: shape.doc, ...this.members(shape) });
      default:
        return { type };
    }
  }

  private union({ options }: EitherShape, place: string): Spec {
    // Python's SDK fails an assertion when it is given a list for a union.
    if (options.some((option) => option.kind === "list")) return ANY;
    // Go would reduce a union with an enum in it to a string.
    const members = options.map((option) =>
      option.kind === "choice"
        ? { type: "string", ...this.plainUnless(takesOutput(option)) }
        : this.typeOf(option, place),
    );
    return { oneOf: members, ...this.plainUnless(options.some(takesOutput)) };
  }

  private enumeration(shape: ChoiceShape, place: string): Spec {
    const name = this.enumNames.get(shape) ?? place;
    this.enumNames.set(shape, name);
    const constants = shape.values.map((value) => ({ name: constantName(value), value }));
    return this.named(name, { type: "string", description: `The values of ${name}.`, enum: constants });
  }

  private named(name: string, type: Spec): Spec {
    this.types[tokenOf(name)] = type;
    return { $ref: `#/types/${tokenOf(name)}` };
  }

  private plainUnless(mayBeOutput: boolean): Spec {
    return mayBeOutput || this.direction === "outputs" ? {} : { plain: true };
  }
}

/** The Pulumi package schema, from which the SDKs of other languages are generated. */
export function pulumiSchema(): string {
  const [inputs, outputs] = [new Describer("inputs"), new Describer("outputs")];
  const resources = Object.entries(ROOTS).map(([name, root]) => {
    const { properties: inputProperties, required: requiredInputs } = inputs.members(root);
    const results = outputs.members(OUTPUTS[name as keyof typeof ROOTS]);
    return [tokenOf(name), { isComponent: true, description: root.doc, inputProperties, requiredInputs, ...results }];
  });
  const { version, description, license, keywords } = manifest;
  const schema = {
    name: PACKAGE,
    displayName: "AgentCore",
    version,
    description,
    license,
    keywords: [...keywords, "category/cloud", "kind/component"],
    language: LANGUAGES,
    resources: Object.fromEntries(resources),
    types: { ...inputs.types, ...outputs.types },
  };
  return `${JSON.stringify(schema, null, 2)}\n`;
}
