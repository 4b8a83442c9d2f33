import type { FieldShape, ObjectField } from "#/lib/domain/policy/key-shape.ts";

export type ObjectValue = Record<string, unknown>;

/** Returns the initial value of a new list item, which has only the required fields. */
export function createBlankObject(fields: ObjectField[]): ObjectValue {
  return Object.fromEntries(
    fields.flatMap(({ name, valueShape, isRequired }) =>
      isRequired ? [[name, getBlankValue(valueShape)]] : [],
    ),
  );
}

/** Sets the field `name` to `value`. Omits an optional field if `value` is empty, which is invalid or matches nothing. */
export function setObjectField(
  object: ObjectValue,
  { name, isRequired }: ObjectField,
  value: unknown,
): ObjectValue {
  const isEmpty = value === "" || value === null || (Array.isArray(value) && value.length === 0);
  const { [name]: _, ...otherFields } = object;
  return isEmpty && !isRequired ? otherFields : { ...object, [name]: value };
}

function getBlankValue(fieldShape: FieldShape): unknown {
  if (fieldShape.kind === "choice") return fieldShape.options[0];
  return { switch: false, text: "", number: null, list: [], choices: [] }[fieldShape.kind];
}
