import { RequestRejectedError } from "./rejection.ts";
import type { MessagesRequest } from "./request.ts";
import { compileValidator, type JsonSchema } from "./validator.ts";

// https://platform.claude.com/docs/en/build-with-claude/structured-outputs/schema-rules
const MAX_COUNT_BY_FEATURE = { "strict tools": 20, "optional properties": 24, "union-typed properties": 16 };
const ANNOTATION_KEYWORDS = ["title", "description", "default", "$schema", "$defs", "definitions"];
const TYPE_KEYWORDS = ["type", "enum", "const", "anyOf", "allOf", "$ref"];
const CONSTRAINT_KEYWORDS = [
  "properties",
  "required",
  "additionalProperties",
  "items",
  "minItems",
  "format",
  "pattern",
];
const SUPPORTED_KEYWORDS = new Set([...ANNOTATION_KEYWORDS, ...TYPE_KEYWORDS, ...CONSTRAINT_KEYWORDS]);
const SUPPORTED_FORMATS = [
  "date-time",
  "time",
  "date",
  "duration",
  "email",
  "hostname",
  "uri",
  "ipv4",
  "ipv6",
  "uuid",
];

type FeatureCounts = Record<keyof typeof MAX_COUNT_BY_FEATURE, number>;

export function checkSchemas({ tools = [], output_config }: MessagesRequest): void {
  const featureCounts: FeatureCounts = {
    "strict tools": 0,
    "optional properties": 0,
    "union-typed properties": 0,
  };
  for (const { name, input_schema: schema, strict } of tools) {
    const path = `tools.${name}.input_schema`;
    if (schema.type !== "object" || schema.anyOf || schema.oneOf || schema.allOf) {
      throw new RequestRejectedError(`${path}: must be an object, with no anyOf, oneOf or allOf at the root`);
    }
    if (strict) {
      featureCounts["strict tools"]++;
      checkGrammar(schema, path, featureCounts);
    }
    checkSchemaSyntax(schema, path);
  }
  if (output_config?.format) {
    checkGrammar(output_config.format.schema, "output_config.format.schema", featureCounts);
    checkSchemaSyntax(output_config.format.schema, "output_config.format.schema");
  }
  for (const [feature, maxFeatureCount] of Object.entries(MAX_COUNT_BY_FEATURE)) {
    const featureCount = featureCounts[feature as keyof FeatureCounts];
    if (featureCount > maxFeatureCount)
      throw new RequestRejectedError(
        `The request has ${featureCount} ${feature}; the limit is ${maxFeatureCount}`,
      );
  }
}

function checkSchemaSyntax(schema: JsonSchema, path: string): void {
  try {
    compileValidator(schema);
  } catch (error) {
    throw new RequestRejectedError(`${path}: ${(error as Error).message}`);
  }
}

/**
 * Throws unless `rootSchema` uses only the subset of JSON Schema that compiles to a decoding grammar. Adds its features
 * to `featureCounts`.
 */
function checkGrammar(rootSchema: JsonSchema, rootPath: string, featureCounts: FeatureCounts): void {
  const visitNode = (node: JsonSchema, path: string, ancestors: JsonSchema[]): void => {
    const errorMessage = ancestors.includes(node)
      ? "recursive schemas are not supported"
      : findNodeError(node);
    if (errorMessage) throw new RequestRejectedError(`${path}: ${errorMessage}`);
    const visitChild = (child: JsonSchema, name: string) =>
      visitNode(child, `${path}.${name}`, [...ancestors, node]);

    if (node.$ref) visitChild(resolveReference(rootSchema, node.$ref, path), "$ref");
    if (node.items) visitChild(node.items, "items");
    for (const [index, subschema] of [...(node.anyOf ?? []), ...(node.allOf ?? [])].entries())
      visitChild(subschema, `${index}`);
    for (const [name, property] of Object.entries<JsonSchema>(node.properties ?? {})) {
      const resolvedSchema = property.$ref ? resolveReference(rootSchema, property.$ref, path) : property;
      if (!node.required?.includes(name)) featureCounts["optional properties"]++;
      if (resolvedSchema.anyOf || Array.isArray(resolvedSchema.type))
        featureCounts["union-typed properties"]++;
      visitChild(property, name);
    }
  };
  visitNode(rootSchema, rootPath, []);
}

function findNodeError(node: JsonSchema): string | undefined {
  const keywords = Object.keys(node);
  const unknownKeywords = keywords.filter((keyword) => !SUPPORTED_KEYWORDS.has(keyword));
  if (unknownKeywords.length > 0) return `${unknownKeywords.join(", ")} not supported`;
  if (!TYPE_KEYWORDS.some((keyword) => keyword in node))
    return `a schema must have one of the keywords ${TYPE_KEYWORDS.join(", ")}`;
  if (
    node.anyOf &&
    keywords.some((keyword) => keyword !== "anyOf" && !ANNOTATION_KEYWORDS.includes(keyword))
  ) {
    return "anyOf allows only annotations as sibling keywords";
  }
  if (
    node.allOf?.length > 1 &&
    node.allOf.some((subschema: JsonSchema) => subschema.$ref || subschema.anyOf || subschema.allOf)
  ) {
    return "allOf may not combine $ref, anyOf or allOf with another schema";
  }
  if ([node.type].flat().includes("object") && node.additionalProperties !== false) {
    return "additionalProperties must be false";
  }
  if ([node.const, ...(node.enum ?? [])].some((value) => value && typeof value === "object")) {
    return "enum and const take only strings, numbers, booleans and null";
  }
  if (node.minItems > 1) return `minItems must be 0 or 1, not ${node.minItems}`;
  if (node.format && !SUPPORTED_FORMATS.includes(node.format)) return `format ${node.format} not supported`;
  if (/\(\?<?[=!]|\\[bB1-9]/.test(node.pattern ?? ""))
    return `pattern ${node.pattern} uses a lookaround, a word boundary or a backreference`;
}

function resolveReference(rootSchema: JsonSchema, ref: string, path: string): JsonSchema {
  const [origin, ...segments] = ref.split("/");
  const resolvedSchema = origin === "#" && segments.reduce((node, segment) => node?.[segment], rootSchema);
  if (!resolvedSchema) throw new RequestRejectedError(`${path}: $ref ${ref} is not in this schema`);
  return resolvedSchema;
}
