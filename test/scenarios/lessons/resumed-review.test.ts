import { expect, test } from "vitest";
import { BUGGY_LINES, buildCartFiles, startCartFixture } from "#/test/scenarios/iterations/cart-fixture.ts";
import { getBotOutput } from "#/test/scenarios/test-app.ts";
import { createUserApi } from "#/test/support/api.ts";

const LESSON_TEXT = "Rounding down is intended";
const ALL_ROLES = ["robustness", "critic", "judge"];
const RATE_LIMIT_REPLY = { error: { status: 429, type: "rate_limit_error", retryAfter: 1800 } };

const LESSON_CHANGE_CASES = [
  { operation: "add", input: { text: "Added" }, expectedRoles: ["judge"], expectedLessons: [LESSON_TEXT] },
  {
    operation: "edit",
    input: { lessonId: 1, text: "Edited" },
    expectedRoles: ALL_ROLES,
    expectedLessons: ["Added", "Edited"],
  },
  { operation: "delete", input: { lessonId: 1 }, expectedRoles: ALL_ROLES, expectedLessons: ["Added"] },
];

test("a review that waited for quota restarts if one of its lessons was edited or deleted, but not for a new one", async () => {
  const app = await startCartFixture({
    interceptRequest: ({ role }) => (role === "judge" ? RATE_LIMIT_REPLY : undefined),
  });
  const { client } = await createUserApi(app, "colleague");
  const repositoryId = app.repo.id;
  await client.lessons.add({ repositoryId, text: LESSON_TEXT });
  const pull = await app.openPull(buildCartFiles({ 5: BUGGY_LINES.price }));
  expect(app.listModelRequests()[0].context).toContain(LESSON_TEXT);
  expect(getBotOutput(pull).states).toEqual([]);

  for (const { operation, input, expectedRoles, expectedLessons } of LESSON_CHANGE_CASES) {
    await client.lessons[operation]({ repositoryId, ...input });
    if (operation === "delete") app.panel.interceptRequest = () => undefined;
    const callCount = app.model.calls.length;
    await app.advanceClock("31 minutes");

    const requests = app.listModelRequests(callCount);
    expect(
      requests.map(({ role }) => role),
      operation,
    ).toEqual(expectedRoles);
    for (const { context } of requests)
      expect(
        [...context.matchAll(/^L-\d+: (.*)$/gm)].map(([, text]) => text),
        operation,
      ).toEqual(expectedLessons);
  }
  expect((await app.loadPullHistory(pull)).iterations).toMatchObject([{ status: "complete" }]);
});
