import type * as z from "zod";

type JsonSchema = z.core.JSONSchema.JSONSchema;

/** A value that one form control edits. */
export type FieldShape =
  | { kind: "switch" }
  | { kind: "list" }
  | { kind: "text"; isMultiline: boolean; isNullable?: true }
  | { kind: "number"; min?: number; max?: number }
  | { kind: "choice"; options: string[] }
  | { kind: "choices"; options: string[] };

export type ObjectField = {
  name: string;
  title?: string;
  description?: string;
  valueShape: FieldShape;
  isRequired: boolean;
};

/** A key's value type, for the editor and the manual. `objects` is a list of objects. `other` needs a custom control. */
export type KeyShape = FieldShape | { kind: "object" | "objects"; fields: ObjectField[] } | { kind: "other" };

const MAX_SINGLE_LINE_CHARACTERS = 500;

export function toKeyShape(schema: JsonSchema): KeyShape {
  const fieldShape = toFieldShape(schema);
  if (fieldShape) return fieldShape;
  const isList = schema.type === "array";
  const fields = listObjectFields(isList ? (schema.items as JsonSchema) : schema);
  return fields ? { kind: isList ? "objects" : "object", fields } : { kind: "other" };
}

function toFieldShape(schema: JsonSchema): FieldShape | null {
  const { type, enum: options, items, minimum, maximum, maxLength = 0 } = schema;
  const variants = Array.isArray(type) ? type.map((name): JsonSchema => ({ type: name })) : schema.anyOf;
  if (variants) {
    const [firstShape, ...otherShapes] = variants
      .filter((variant) => variant.type !== "null")
      .map(toFieldShape);
    return firstShape?.kind === "text" && otherShapes.length === 0
      ? { ...firstShape, isNullable: true }
      : null;
  }
  if (options) return { kind: "choice", options: options.map(String) };
  if (type === "boolean") return { kind: "switch" };
  if (type === "string") return { kind: "text", isMultiline: maxLength > MAX_SINGLE_LINE_CHARACTERS };
  if (type === "number" || type === "integer")
    return { kind: "number", min: minimum, max: maximum === Number.MAX_SAFE_INTEGER ? undefined : maximum };
  const itemShape = type === "array" ? toFieldShape(items as JsonSchema) : null;
  if (itemShape?.kind === "choice") return { kind: "choices", options: itemShape.options };
  return itemShape?.kind === "text" ? { kind: "list" } : null;
}

/** Returns null unless `properties` lists the object's fields and each has a `FieldShape`. */
function listObjectFields({ properties, required = [] }: JsonSchema): ObjectField[] | null {
  const propertyEntries = Object.entries((properties ?? {}) as Record<string, JsonSchema>);
  const fields = propertyEntries.flatMap(([name, schema]) => {
    const [{ title, description }, valueShape] = [schema, toFieldShape(schema)];
    return valueShape ? { name, title, description, valueShape, isRequired: required.includes(name) } : [];
  });
  return fields.length > 0 && fields.length === propertyEntries.length ? fields : null;
}
