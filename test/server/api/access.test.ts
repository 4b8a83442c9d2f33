import { expect, test } from "vitest";
import { startTestApp } from "#/test/scenarios/test-app.ts";
import { createApiWithHeaders, createUserApi, setInstanceOwner } from "#/test/support/api.ts";
import { COLLABORATOR_ROLES } from "#/test/support/test-environment.ts";
import { ACCESS_LEVEL_BY_ROUTE, OUTCOMES_BY_ACCESS_LEVEL, USER_ROLES } from "./access-table.ts";

const LOGIN_BY_ROLE = { anonymous: null, reader: "triager", writer: "colleague", admin: "maintainer" };
const PULL_TITLE = "Rework the vault";

function listRoutes(node): string[] {
  const route = node["~orpc"]?.route;
  return route ? [`${route.method} ${route.path}`] : Object.values(node).flatMap(listRoutes);
}

/** Creates acme's pull request in a public repository, and a second account that Tribunal serves. */
async function createAccessFixture() {
  const app = await startTestApp({ env: { TRIBUNAL_ALLOWED_ACCOUNTS: "globex" } });
  await app.runAndWaitUntilIdle(
    app.github.createRepository("globex/site", { collaborators: { "other-admin": "admin" } }),
  );
  await setInstanceOwner(app, "owner");
  const repo = await app.runAndWaitUntilIdle(
    app.github.createRepository("acme/storefront", { collaborators: COLLABORATOR_ROLES, private: false }),
  );
  const pull = await app.runAndWaitUntilIdle(
    repo.openPull({ author: "author", title: PULL_TITLE, files: { "a.ts": "export const a = 1;\n" } }),
  );
  const resourceIds = {
    repositoryId: repo.id,
    accountId: repo.ownerId,
    pullId: (await app.getPullRow(pull, repo.id)).id,
  };

  /**
   * Requests `route` through `api`. The body `[]` is invalid for every procedure, so an authorized request changes as
   * little as possible.
   */
  async function requestRoute(api, route: string, parameters = resourceIds, query = "") {
    const [method, path] = route.split(" ");
    const filledPath = path.replace(
      /\{\+?(\w+)\}/g,
      (_, name) => parameters[name] ?? { owner: "acme", repo: "storefront" }[name] ?? 1,
    );
    const response = await api.fetch(filledPath + query, { method, ...(method !== "GET" && { json: [] }) });
    const isStream = response.headers.get("content-type") === "text/event-stream";
    const text = isStream ? String(await response.body.cancel()) : await response.text();
    // An authorized user can still get 404, because no token, finding or lesson has the id 1.
    const isHidden = response.status === 404 && /no such (repository|pull request|account),/.test(text);
    const isRejected = isHidden || [401, 403, 500].includes(response.status);
    return { outcome: isRejected ? response.status : "allowed", status: response.status, text };
  }
  return { app, resourceIds, requestRoute };
}

test("every route responds to each kind of user as the access table specifies", async () => {
  const { app, resourceIds, requestRoute } = await createAccessFixture();
  const routes = listRoutes(app.runtime.api.contract);
  expect
    .soft(routes.toSorted(), "each route needs a row in access-table.ts")
    .toEqual(Object.keys(ACCESS_LEVEL_BY_ROUTE).toSorted());
  // Routes that disconnect or delete run last, so that they do not affect the others.
  const isReadRoute = (route: string) => route.startsWith("GET ");
  const listedRoutes = routes
    .filter((route) => ACCESS_LEVEL_BY_ROUTE[route])
    .toSorted((a, b) => +isReadRoute(b) - +isReadRoute(a));

  const apiByRole = {};
  for (const role of USER_ROLES)
    apiByRole[role] = await createUserApi(app, role in LOGIN_BY_ROLE ? LOGIN_BY_ROLE[role] : role);
  await apiByRole.admin.client.tokens.create({ name: "revoked by DELETE /tokens/1" });
  const { token } = await apiByRole.admin.client.tokens.create({ name: "reading", ceiling: "read" });
  const readTokenApi = createApiWithHeaders(app, { authorization: `Bearer ${token}` });

  for (const route of listedRoutes) {
    const expectedOutcomeByRole = OUTCOMES_BY_ACCESS_LEVEL[ACCESS_LEVEL_BY_ROUTE[route]];
    const outcomeByRole = {};
    for (const role of USER_ROLES) {
      const { outcome, text } = await requestRoute(apiByRole[role], route);
      outcomeByRole[role] = outcome;
      if (OUTCOMES_BY_ACCESS_LEVEL.READERS[role] === "allowed" || !isReadRoute(route)) continue;
      // Each request has one filter, because a route rejects an unknown filter.
      let responseText = text;
      for (const [name, id] of Object.entries(resourceIds))
        responseText += (await requestRoute(apiByRole[role], route, resourceIds, `?${name}=${id}`)).text;
      expect.soft(responseText, `${route} as ${role}`).not.toMatch(new RegExp(`${PULL_TITLE}|storefront`));
    }
    expect.soft(outcomeByRole, route).toEqual(expectedOutcomeByRole);
    if (!route.includes("/tokens")) {
      expect
        .soft((await requestRoute(readTokenApi, route)).outcome, `${route} by an admin's token`)
        .toBe(expectedOutcomeByRole.reader);
    }
    if (!route.includes("{")) continue;
    for (const invalidValue of ["0", "1e30", "9007199254740991", "4294967296", "%00", "x"]) {
      const lastParameterName = /.*\{\+?(\w+)\}/.exec(route)[1];
      const { status } = await requestRoute(
        apiByRole[expectedOutcomeByRole.admin === "allowed" ? "admin" : "owner"],
        route,
        {
          ...resourceIds,
          [lastParameterName]: invalidValue,
        },
      );
      expect.soft([400, 404], `${route} with ${invalidValue}`).toContain(status);
    }
  }
});
