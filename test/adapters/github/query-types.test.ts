import { createRequire } from "node:module";
import { plugin } from "@graphql-codegen/typescript-operations";
import { expect, test } from "vitest";
import { ISSUE_QUERY, VISIBILITY_QUERY } from "#/lib/adapters/github/issue-reader.ts";
import { BRANCH_QUERY } from "#/lib/adapters/github/move-branch.ts";
import { buildPullQuery, NEXT_CHECKS_QUERY } from "#/lib/adapters/github/pull-query.ts";
import { REACTIONS_QUERY } from "#/lib/adapters/github/read-reactions.ts";
import { POLICY_FILES_QUERY } from "#/lib/adapters/github/repository-reader.ts";
import { readIntrospection } from "#/test/fakes/github/graphql/schema.ts";

// Vitest resolves `graphql` to its CommonJS build. The plugin needs objects of the ESM build, which Node resolves.
const { buildClientSchema, parse } = createRequire(import.meta.url)("graphql");

const GRAPHQL_QUERIES = [
  buildPullQuery(true),
  NEXT_CHECKS_QUERY,
  BRANCH_QUERY,
  ISSUE_QUERY,
  POLICY_FILES_QUERY,
  REACTIONS_QUERY,
  VISIBILITY_QUERY,
];
const GENERATED_FILE_HEADER =
  "// Generated from the queries and GitHub's schema by `npm run graphql:generate`. Do not edit.";

test("the result types match the queries and GitHub's schema (npm run graphql:generate rewrites them)", async () => {
  const documents = GRAPHQL_QUERIES.map((query) => ({ document: parse(query) }));
  // `mergeFragmentTypes` would shorten the output, but it omits the union members that no fragment selects.
  const { content } = await plugin(buildClientSchema(await readIntrospection()), documents, {
    defaultScalarType: "string",
    disableDescriptions: true,
  });
  await expect(`${GENERATED_FILE_HEADER}\n\n${content}`).toMatchFileSnapshot(
    "../../../lib/adapters/github/query-types.generated.ts",
  );
});
