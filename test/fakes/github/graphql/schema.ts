import { readFile } from "node:fs/promises";
import {
  buildClientSchema,
  GraphQLInt,
  GraphQLScalarType,
  type GraphQLSchema,
  type IntrospectionQuery,
  isInterfaceType,
  isObjectType,
} from "graphql";

/** GitHub sends ids over 32 bits in fields that its schema types as Int, which graphql-js would reject. */
const UnboundedInt = new GraphQLScalarType({ name: "Int" });

let schemaPromise: Promise<GraphQLSchema> | undefined;

export function loadGitHubSchema(): Promise<GraphQLSchema> {
  schemaPromise ??= buildGitHubSchema();
  return schemaPromise;
}

export async function readIntrospection(): Promise<IntrospectionQuery> {
  // Importing the package would parse this file twice, and keep a second schema in memory.
  const schemaUrl = new URL("schema.json", import.meta.resolve("@octokit/graphql-schema"));
  return JSON.parse(await readFile(schemaUrl, "utf8"));
}

async function buildGitHubSchema(): Promise<GraphQLSchema> {
  const schema = buildClientSchema(await readIntrospection(), { assumeValid: true });
  for (const type of Object.values(schema.getTypeMap())) {
    const field = isObjectType(type) || isInterfaceType(type) ? type.getFields().databaseId : undefined;
    if (field?.type === GraphQLInt) field.type = UnboundedInt;
  }
  return schema;
}
