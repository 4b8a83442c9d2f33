import { expect, test } from "vitest";
import { startTestApp } from "#/test/scenarios/test-app.ts";
import { createUserApi, setInstanceOwner } from "#/test/support/api.ts";

test("the App owner's account is still listed as allowed while GitHub is unreachable", async () => {
  const app = await startTestApp();
  await setInstanceOwner(app, "maintainer");
  const { client } = await createUserApi(app, "maintainer");

  app.github.failNext({ path: /\/app$/ }, { status: 502 });
  expect(await client.instance.get()).toMatchObject({
    app: { standing: "unreachable" },
    accounts: [{ login: "acme", allowedBy: "app" }],
  });
});
