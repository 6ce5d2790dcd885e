import { declaredKey, optionFor } from "../check/conform";
import type { Shape } from "../definition/shapes";
import type { Node } from "./node";
import type { Outline } from "./outline";

/** A part of a file with its keys as the definition spells them, so that service-wide settings meet an entry's own. */
export function respelt(node: Node, declared: Shape, outline: Outline): Node {
  if (!["record", "map", "either"].includes(declared.kind) || !outline.isMap(node)) return node;
  const value = outline.valueOf(node) as Record<string, unknown>;
  const shape = declared.kind === "either" ? optionFor(declared, value) : declared;
  let changed = false;
  const entries = outline.entries(node).map(([written, child]) => {
    const key = shape?.kind === "record" ? declaredKey(written, shape, value) : written;
    const inner = shape?.kind === "record" ? shape.fields[key]?.shape : shape?.kind === "map" && shape.value;
    const part = inner ? respelt(child, inner, outline) : child;
    changed ||= key !== written || part !== child;
    return [key, part];
  });
  return changed ? outline.resolver.peek(node).composed(Object.fromEntries(entries)) : node;
}
