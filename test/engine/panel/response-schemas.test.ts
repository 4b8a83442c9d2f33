import { expect, test } from "vitest";
import { FIXER_SCHEMA } from "#/lib/engine/fixer/response-schemas.ts";
import { OUTPUT_SCHEMA } from "#/lib/engine/panel/response-schemas.ts";

/**
 * The maximum number of properties in a response schema. The provider reportedly accepts 68 properties and rejects 80.
 */
const MAX_PROPERTY_COUNT = 68;

function listPropertyNames(schema): string[] {
  if (typeof schema !== "object" || schema === null) return [];
  return [...Object.keys(schema.properties ?? {}), ...Object.values(schema).flatMap(listPropertyNames)];
}

test.each([
  ["panel", OUTPUT_SCHEMA],
  ["fixer", FIXER_SCHEMA],
])("the %s's schema is under the property limit, and does not request the model's reasoning", (_, schema) => {
  const propertyNames = listPropertyNames(schema);

  expect(JSON.stringify(schema)).not.toContain("$ref");
  expect(propertyNames).toContain("evidence");
  expect(propertyNames.length).toBeLessThan(MAX_PROPERTY_COUNT);
  expect(propertyNames).not.toContain("reasoning");
});
