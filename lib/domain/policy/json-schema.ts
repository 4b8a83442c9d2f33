import * as z from "zod";
import { POLICY_FILE } from "./file-name.ts";
import { repositoryKeys } from "./repository-keys.ts";
import { DEFAULT_POLICY, type PolicyKey } from "./schema.ts";

type JsonSchema = z.core.JSONSchema.JSONSchema;

/** The JSON Schema for editors. Like the parser, it accepts a single value for a list, and null for any key. */
export function buildPolicyJsonSchema(): JsonSchema {
  const properties = Object.entries(repositoryKeys).map(([name, schema]) => {
    const { $schema: _, title, description, ...valueSchema } = z.toJSONSchema(schema, { io: "input" });
    const anyOf = [allowScalarForArray(valueSchema), { type: "null" }];
    return [name, { title, description, default: DEFAULT_POLICY[name as PolicyKey], anyOf }];
  });
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: POLICY_FILE,
    description: "A repository's own layer of Tribunal's policy.",
    type: "object",
    additionalProperties: false,
    properties: Object.fromEntries(properties),
  };
}

function allowScalarForArray(valueSchema: JsonSchema): JsonSchema {
  if (valueSchema.properties) {
    const propertyEntries = Object.entries(valueSchema.properties).map(([name, property]) => [
      name,
      allowScalarForArray(property as JsonSchema),
    ]);
    return { ...valueSchema, properties: Object.fromEntries(propertyEntries) };
  }
  if (valueSchema.type !== "array") return valueSchema;
  const itemSchema = allowScalarForArray(valueSchema.items as JsonSchema);
  return { anyOf: [{ ...valueSchema, items: itemSchema }, itemSchema] };
}
