/** The subset of JSON Schema that GitHub's descriptions use. */
export interface JsonSchema {
  $ref?: string;
  type?: string | string[];
  format?: string;
  enum?: unknown[];
  properties?: Record<string, JsonSchema>;
  additionalProperties?: boolean | JsonSchema;
  required?: string[];
  items?: JsonSchema;
  anyOf?: JsonSchema[];
  [keyword: string]: unknown;
}

export interface SchemaSubset {
  credit: string;
  /** Schemas by name, such as "GET /app response", "GET /app query" or "webhook pull_request.opened". */
  roots: Record<string, JsonSchema>;
  /** Deduplicated schemas, keyed by `$ref` value. */
  shared: Record<string, JsonSchema>;
}
