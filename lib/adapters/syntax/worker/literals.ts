import type { Node } from "web-tree-sitter";
import type { LineSpan } from "#/lib/adapters/syntax/types.ts";

const LITERAL_NODE_TYPES = [
  "string",
  "template_string",
  "template_literal_type",
  "string_literal",
  "string_value",
  "raw_string_literal",
  "verbatim_string_literal",
  "interpolated_string_expression",
  "preproc_arg",
];

/** Returns the string literals under `root` that span several lines, or undefined if `root` has a syntax error. */
export function findMultilineLiterals(root: Node): LineSpan[] | undefined {
  if (root.hasError) return undefined;
  return root
    .descendantsOfType(LITERAL_NODE_TYPES)
    .map(({ startPosition, endPosition }) => ({ start: startPosition.row + 1, end: endPosition.row + 1 }))
    .filter(({ start, end }) => end > start);
}
