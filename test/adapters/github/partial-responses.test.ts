import { getOperationAST, getVariableValues, parse } from "graphql";
import { expect, test } from "vitest";
import { createApi } from "#/lib/adapters/github/api.ts";
import { buildPullQuery, OPTIONAL_FIELDS } from "#/lib/adapters/github/pull-query.ts";
import { measureQueryCost } from "#/test/fakes/github/graphql/node-limit.ts";
import { loadGitHubSchema } from "#/test/fakes/github/graphql/schema.ts";

function queryWithForbiddenField(...path: (string | number)[]) {
  const responseBody = {
    data: { repository: {} },
    errors: [{ type: "FORBIDDEN", message: "Not accessible", path }],
  };
  const api = createApi(
    { request: async () => ({ status: 200, headers: {}, data: responseBody }) },
    "http://127.0.0.1/api/v3",
  );
  return api.requestGraphql(buildPullQuery(true), {}, OPTIONAL_FIELDS);
}

test("another owner's private App on the commit does not block a review", async () => {
  expect(await queryWithForbiddenField("repository", "pullRequest", "allSuites", "nodes", 0, "app")).toEqual({
    repository: {},
  });
});

test("a workflow run that the App cannot access does not block a review", async () => {
  const path = ["repository", "pullRequest", "allSuites", "nodes", 0, "workflowRun"];
  expect(await queryWithForbiddenField(...path)).toEqual({ repository: {} });
});

test("inaccessible reviews block a review, because the decision depends on them", async () => {
  await expect(queryWithForbiddenField("repository", "pullRequest", "reviews")).rejects.toThrow(
    "Not accessible",
  );
});

test("the query for a plain token selects no team, which would require another scope", () => {
  expect([true, false].map((isAppToken) => buildPullQuery(isAppToken).includes("on Team"))).toEqual([
    true,
    false,
  ]);
});

test("reading a pull request stays within GitHub's node limit, and costs 2 of the 5,000 hourly points", async () => {
  const query = parse(buildPullQuery(true));
  const [schema, operation] = [await loadGitHubSchema(), getOperationAST(query)];
  const queryVariables = { owner: "acme", name: "shop", number: 1, appId: 1, asApp: true };
  const { variableValues } = getVariableValues(schema, operation.variableDefinitions, queryVariables);
  expect(measureQueryCost(schema, query, operation, variableValues)).toBe(2);
});

test("a request sends the API version, also when it has custom headers", async () => {
  const api = createApi({ request: async (_route, { headers }) => ({ headers }) }, "http://127.0.0.1/api/v3");
  const { headers } = await api.requestRest("GET /app", { headers: { "if-none-match": "tag" } });
  expect(headers).toEqual({ "if-none-match": "tag", "x-github-api-version": "2022-11-28" });
});
