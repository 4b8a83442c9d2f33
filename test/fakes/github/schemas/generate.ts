// Reduces GitHub's API descriptions to the routes and webhooks that the fake implements.
//
//   npm install --prefix DIR @octokit/openapi@24.0.0 @octokit/openapi-webhooks@12.1.0
//   node test/fakes/github/schemas/generate.ts DIR/node_modules/@octokit

import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ACTIONS_BY_EVENT } from "#/test/fakes/github/model/events.ts";
import { restRoutes } from "#/test/fakes/github/rest/routes.ts";
import type { JsonSchema, SchemaSubset } from "./schema.ts";

const RETAINED_KEYWORDS = [
  "type",
  "format",
  "enum",
  "required",
  "maxLength",
  "maxItems",
  "minimum",
  "maximum",
];
const MIN_SHARED_SCHEMA_BYTES = 160;

const [packagesDirectory = ""] = process.argv.slice(2);
if (!packagesDirectory)
  throw new Error("Missing argument: the directory of the openapi and openapi-webhooks packages");

const sharedSchemas: SchemaSubset["shared"] = {};
const rootSchemas: SchemaSubset["roots"] = {};

const restApi = loadApiDescription("openapi");
// GitHub's description does not mark `line` as nullable, but it is null for an outdated comment.
restApi.document.components.schemas["pull-request-review-comment"].properties.line.nullable = true;
for (const { endpoint } of restRoutes) {
  const [method = "", path = ""] = endpoint.split(" ");
  const { parameters = [], requestBody, responses } = restApi.document.paths[path][method.toLowerCase()];
  const queryParameters = parameters
    .map(restApi.resolveReference)
    .filter((parameter: JsonSchema) => parameter.in === "query");
  const properties = Object.fromEntries(
    queryParameters.map(({ name, schema }: JsonSchema) => [name, schema]),
  );
  const requestSchema = requestBody?.content["application/json"].schema ?? { type: "object", properties: {} };
  const successResponse = responses[200] ?? responses[201] ?? responses[202];
  rootSchemas[`${endpoint} query`] = restApi.compactSchema({ type: "object", properties }, true);
  rootSchemas[`${endpoint} request`] = restApi.compactSchema(requestSchema, true);
  // A route that only redirects has no response body.
  if (!successResponse) continue;
  const responseSchema = restApi.resolveReference(successResponse).content["application/json"].schema;
  rootSchemas[`${endpoint} response`] = restApi.compactSchema(responseSchema, false);
}

const webhookApi = loadApiDescription("openapi-webhooks");
for (const [event, actions] of Object.entries(ACTIONS_BY_EVENT)) {
  for (const action of actions) {
    const name = action ? `${event}.${action}` : event;
    const { requestBody } = webhookApi.document.webhooks[name.replace(/[._]/g, "-")].post;
    rootSchemas[`webhook ${name}`] = webhookApi.compactSchema(
      requestBody.content["application/json"].schema,
      false,
    );
  }
}

const attributionText = `Generated from ${restApi.release} and ${webhookApi.release}, under the MIT licence: see LICENSE beside this file.`;
writeFileSync(
  new URL("github.generated.json", import.meta.url),
  `${JSON.stringify({ credit: attributionText, roots: rootSchemas, shared: sharedSchemas })}\n`,
);

function loadApiDescription(name: string) {
  const readJsonFile = (file: string) =>
    JSON.parse(readFileSync(join(packagesDirectory, name, file), "utf8"));
  const document = readJsonFile("generated/api.github.com.json");

  function resolveReference(node: JsonSchema) {
    const [, , section = "", key = ""] = node.$ref?.split("/") ?? [];
    return node.$ref ? document.components[section][key] : node;
  }

  /** Merges the `allOf` schemas of `node` into one schema. */
  function flattenSchema(node: JsonSchema): JsonSchema {
    const { allOf = [], ...ownKeywords } = resolveReference(node);
    return allOf.map(flattenSchema).reduce(mergeSchemas, ownKeywords);
  }

  /**
   * Reduces `node` to the keywords that the fake validates. `isClosed` forbids unknown properties, which GitHub would
   * ignore but which indicate a client bug.
   */
  function compactSchema(node: JsonSchema, isClosed: boolean): JsonSchema {
    const sourceSchema = flattenSchema(node);
    const compactChild = (child: JsonSchema) => compactSchema(child, isClosed);
    const schema: JsonSchema = Object.fromEntries(
      Object.entries(sourceSchema).filter(([key]) => RETAINED_KEYWORDS.includes(key)),
    );
    if (sourceSchema.items) schema.items = compactChild(sourceSchema.items);
    if (sourceSchema.properties) {
      schema.properties = Object.fromEntries(
        Object.entries(sourceSchema.properties).map(([key, propertySchema]) => [
          key,
          compactChild(propertySchema),
        ]),
      );
      if (sourceSchema.additionalProperties === false || (isClosed && !sourceSchema.additionalProperties)) {
        schema.additionalProperties = false;
      }
    }
    // GitHub's alternatives often overlap, so `oneOf` is read as `anyOf`.
    const alternativeSchemas = (sourceSchema.oneOf ?? sourceSchema.anyOf) as JsonSchema[] | undefined;
    if (alternativeSchemas) schema.anyOf = alternativeSchemas.map(compactChild);
    return sourceSchema.nullable ? { anyOf: [{ type: "null" }, dedupeSchema(schema)] } : dedupeSchema(schema);
  }

  return {
    document,
    resolveReference,
    compactSchema,
    release: `@octokit/${name} ${readJsonFile("package.json").version}`,
  };
}

function mergeSchemas(baseSchema: JsonSchema, extensionSchema: JsonSchema): JsonSchema {
  const properties = { ...baseSchema.properties };
  for (const [key, schema] of Object.entries(extensionSchema.properties ?? {})) {
    properties[key] = key in properties ? { allOf: [schema, properties[key]] } : schema;
  }
  const requiredKeys = [...new Set([...(baseSchema.required ?? []), ...(extensionSchema.required ?? [])])];
  const isObject = baseSchema.properties || extensionSchema.properties;
  return { ...baseSchema, ...extensionSchema, ...(isObject && { properties, required: requiredKeys }) };
}

/**
 * Replaces `schema`, unless it is small, with a reference into `sharedSchemas`, so that the duplicates in the webhook
 * descriptions are stored and compiled once.
 */
function dedupeSchema(schema: JsonSchema): JsonSchema {
  const text = JSON.stringify(schema);
  if (text.length < MIN_SHARED_SCHEMA_BYTES) return schema;
  const key = createHash("sha256").update(text).digest("hex").slice(0, 8);
  sharedSchemas[key] = schema;
  return { $ref: key };
}
