import { readFileSync } from "node:fs";
import { Ajv } from "ajv";
import addFormats from "ajv-formats";
import { fillRequiredFields } from "./fill.ts";
import type { JsonSchema, SchemaSubset } from "./schema.ts";

let schemaCache: { subset: SchemaSubset; ajv: Ajv } | undefined;

function loadSchemas() {
  if (schemaCache) return schemaCache;
  const subset: SchemaSubset = JSON.parse(
    readFileSync(new URL("github.generated.json", import.meta.url), "utf8"),
  );
  const ajv = new Ajv({
    strict: false,
    meta: false,
    validateSchema: false,
    inlineRefs: false,
    code: { optimize: false },
  });
  addFormats(ajv);
  for (const [key, schema] of Object.entries(subset.shared)) ajv.addSchema(schema, key);
  schemaCache = { subset, ajv };
  return schemaCache;
}

function getRootSchema(name: string): JsonSchema {
  const schema = loadSchemas().subset.roots[name];
  if (!schema) throw new Error(`No schema named "${name}" exists: run schemas/generate.ts`);
  return schema;
}

/** Returns the validation error of `value` against GitHub's schema `name`, if there is one. */
export function findSchemaError(name: string, value: unknown): string | undefined {
  const validateValue = loadSchemas().ajv.compile(getRootSchema(name));
  if (validateValue(value)) return undefined;
  const errorMessages = (validateValue.errors ?? []).map(
    ({ instancePath, message, params }) => `${instancePath || "/"} ${message} ${JSON.stringify(params)}`,
  );
  return `${name}: ${errorMessages.join("; ")}`;
}

/** Adds the required fields that `value` omits, and records remaining schema errors in `violations`. */
export function fillAndValidate(
  name: string,
  value: unknown,
  githubState: { url: string; violations: string[] },
): unknown {
  const filledValue = fillRequiredFields(
    getRootSchema(name),
    value,
    loadSchemas().subset.shared,
    githubState.url,
  );
  const errorMessage = findSchemaError(name, filledValue);
  if (errorMessage) githubState.violations.push(errorMessage);
  return filledValue;
}
