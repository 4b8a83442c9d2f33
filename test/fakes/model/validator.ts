import type { SchemaObject, ValidateFunction } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";

export type JsonSchema = SchemaObject;

const ajv = addFormats(new Ajv2020({ strict: false, allErrors: true }));
const validatorCache = new Map<string, ValidateFunction>();

/** Returns a cached validator for `schema`. Throws if `schema` is not valid JSON Schema. */
export function compileValidator({ $schema: _dialect, ...schema }: JsonSchema): ValidateFunction {
  const cacheKey = JSON.stringify(schema);
  const validateValue = validatorCache.get(cacheKey) ?? ajv.compile(schema);
  validatorCache.set(cacheKey, validateValue);
  return validateValue;
}

/** Returns the validation error of `value` against `schema`, or undefined if it is valid. */
export function findSchemaMismatch(schema: JsonSchema, value: unknown): string | undefined {
  const validateValue = compileValidator(schema);
  if (validateValue(value)) return undefined;
  const errorMessages = validateValue.errors?.map(
    ({ instancePath, message, params }) => `${instancePath || "/"} ${message} ${JSON.stringify(params)}`,
  );
  return [...new Set(errorMessages)].join("; ");
}
