import { expect, test } from "vitest";
import { githubToken } from "#/test/adapters/secret-scanning/fakes.ts";
import { buildCartFiles, CART_PATH, startCartFixture } from "#/test/scenarios/iterations/cart-fixture.ts";
import { getBotOutput } from "#/test/scenarios/test-app.ts";
import { dumpDatabase } from "#/test/support/dump.ts";

test("secrets and failed checks become findings once, and no secret is stored or sent", async () => {
  const titles = [
    "The change commits a GitHub token",
    "The change commits a password",
    "The check `types` fails here",
  ];
  const defects = titles.map((title) => ({
    title,
    snippet: "",
    reviewer: "nobody",
    getRecheckOverrides: () => ({ status: "open" }),
  }));
  const app = await startCartFixture({ defects });
  const secretsByLineNumber = { 5: `const key = "${githubToken}";`, 6: 'const password = "hunter2";' };
  const pull = await app.openPull(buildCartFiles({ ...secretsByLineNumber, 20: "total(cart);" }), {
    draft: true,
  });
  const failureAnnotation = {
    path: CART_PATH,
    line: 20,
    message: `Expected 2 arguments, with ${githubToken}`,
  };
  const warningAnnotation = { path: CART_PATH, line: 21, message: "Deprecated", annotation_level: "warning" };
  const reportFailedCheck = () =>
    pull.reportCheck({
      name: "types",
      conclusion: "failure",
      annotations: [failureAnnotation, warningAnnotation],
    });
  await reportFailedCheck();
  await pull.reportCheck({
    name: "lint",
    conclusion: "success",
    annotations: [{ ...failureAnnotation, message: "Tolerated" }],
  });
  await app.runAndWaitUntilIdle(pull.markReady());

  const listFindingSources = async () =>
    (await app.loadPullHistory(pull)).findings.map(({ original }) => [
      original.sources[0].raisedBy,
      original.location.start,
    ]);
  const expectedSources = [
    ["secretlint", 5],
    ["secretlint", 6],
    ["ci", 20],
  ];
  expect(await listFindingSources()).toEqual(expectedSources);
  expect(pull.threads).toHaveLength(3);
  const checkComment = getBotOutput(pull).getThreadByTitle(titles[2]).comments[0].body;
  // The collapsed agent prompt has its own copy of the finding.
  expect(checkComment.split("<details>")[0].match(/Expected 2 arguments/g)).toHaveLength(1);

  await app.runAndWaitUntilIdle(
    pull.push(buildCartFiles({ 10: secretsByLineNumber[5], 11: secretsByLineNumber[6], 20: "total(cart);" })),
  );
  await reportFailedCheck();
  await app.runAndWaitUntilIdle(pull.addComment("colleague", "@tribunal full review"));
  expect((await app.loadPullHistory(pull)).iterations).toHaveLength(3);
  expect(await listFindingSources()).toEqual(expectedSources);

  const serializedOutput = JSON.stringify([await dumpDatabase(app.db), app.model.calls, app.github.requests]);
  for (const secret of [githubToken, "hunter2"]) expect(serializedOutput).not.toContain(secret);
});
