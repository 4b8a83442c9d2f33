import * as z from "zod";

/**
 * Converts `schema` to JSON Schema without minimum and maximum constraints, which the model API rejects and zod adds to
 * every integer. Responses are validated locally.
 */
export function toModelSchema(schema: z.ZodType): { type: "object" } {
  const { $schema: _, ...modelSchema } = z.toJSONSchema(schema, {
    override: ({ jsonSchema }) => {
      delete jsonSchema.minimum;
      delete jsonSchema.maximum;
      delete jsonSchema.minLength;
    },
  });
  return { ...modelSchema, type: "object" };
}

/** Creates a case-insensitive schema for `enumValues`, because constrained decoding does not preserve case. */
export function createEnumSchema<const Value extends string>(
  enumValues: readonly [Value, ...Value[]],
): z.ZodType<Value> {
  return z.preprocess(
    (value) =>
      enumValues.find((enumValue) => enumValue.toLowerCase() === String(value).toLowerCase()) ?? value,
    z.enum(enumValues),
  );
}
