import type { JsonSchema } from "./schema.ts";

const ANY_VALUE_SCHEMA: JsonSchema = {};

/** Sets each required field that `rootValue` lacks to the simplest value that its schema allows. */
export function fillRequiredFields(
  rootSchema: JsonSchema,
  rootValue: unknown,
  sharedSchemas: Record<string, JsonSchema>,
  url: string,
) {
  const placeholderUrl = `${url}/placeholder`;
  const resolveReference = (schema: JsonSchema) =>
    schema.$ref ? (sharedSchemas[schema.$ref] as JsonSchema) : schema;

  function fillValue(schemaOrReference: JsonSchema, value: unknown): unknown {
    if (typeof value !== "object" && value !== undefined) return value;
    const schema = resolveReference(schemaOrReference);
    if (schema.anyOf && !schema.properties)
      return fillValue(findClosestSchema(schema.anyOf.map(resolveReference), value), value);
    if (value === undefined) return createPlaceholder(schema);
    if (Array.isArray(value)) return value.map((item) => fillValue(schema.items ?? ANY_VALUE_SCHEMA, item));
    if (!isRecord(value)) return value;

    // This is a hot path for every webhook and response, so the loops allocate only the result.
    const { properties, required = [] } = schema;
    const filledObject: Record<string, unknown> = {};
    for (const key in value)
      if (value[key] !== undefined)
        filledObject[key] = fillValue(properties?.[key] ?? ANY_VALUE_SCHEMA, value[key]);
    for (const key of required)
      if (value[key] === undefined)
        filledObject[key] = fillValue(properties?.[key] ?? ANY_VALUE_SCHEMA, undefined);
    return filledObject;
  }

  function createPlaceholder(schema: JsonSchema): unknown {
    const types = Array.isArray(schema.type) ? schema.type : [schema.type ?? "null"];
    if (schema.enum) return schema.enum.includes(null) ? null : schema.enum[0];
    if (types.includes("null")) return null;
    if (types.includes("object")) return fillValue(schema, {});
    if (types.includes("array")) return [];
    if (types.includes("boolean")) return false;
    if (!types.includes("string")) return 0;
    if (schema.format === "date-time") return "2020-01-01T00:00:00Z";
    return schema.format?.startsWith("uri") ? placeholderUrl : "";
  }

  return fillValue(rootSchema, rootValue);
}

/** Returns the schema in `alternatives` that declares the most fields of `value`. */
function findClosestSchema(alternatives: JsonSchema[], value: unknown): JsonSchema {
  const scoreSchema = ({ type, properties = {} }: JsonSchema) =>
    isRecord(value)
      ? Object.keys(value).filter((key) => value[key] !== undefined && key in properties).length
      : Number((type === "null") === (value === undefined || value === null));
  return alternatives.reduce((closestSchema, candidate) =>
    scoreSchema(candidate) > scoreSchema(closestSchema) ? candidate : closestSchema,
  );
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}
