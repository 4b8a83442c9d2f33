import { expect, test } from "vitest";
import {
  BUGGY_LINES,
  buildCartFiles,
  FIXED_LINES,
  startCartFixture,
} from "#/test/scenarios/iterations/cart-fixture.ts";
import { getBotOutput } from "#/test/scenarios/test-app.ts";
import { COLLABORATOR_ROLES } from "#/test/support/test-environment.ts";

function expectUnreviewed(pull) {
  expect(getBotOutput(pull).check).toMatchObject({
    conclusion: "action_required",
    title: expect.stringMatching(/Not reviewed$/),
  });
  expect([pull.reviews, pull.comments, pull.state]).toEqual([[], [], "open"]);
}

test("pull requests that share a head show the worst result, and an unreviewed diff never shows a passing check", async () => {
  const app = await startCartFixture();
  const repo = await app.github.createRepository("acme/store", {
    files: buildCartFiles({}),
    collaborators: COLLABORATOR_ROLES,
    shouldInstall: false,
  });
  // `feature` adds correct code to `staging`, and `staging` adds an injection to `main`.
  await repo.commitFiles("staging", buildCartFiles({ 20: BUGGY_LINES.query }));
  app.github.advanceClock(-60_000);
  const files = { "src/price.ts": `${FIXED_LINES.price}\n` };
  const smallPull = await repo.openPull({ files, base: "staging", branch: "feature" });
  const backlogPull = await repo.openPull({ branch: "feature" });
  app.github.advanceClock(60_000);
  repo.installApp();
  await app.waitUntilIdle();
  const openDraft = (options) => app.runAndWaitUntilIdle(repo.openPull({ draft: true, ...options }));

  await app.runAndWaitUntilIdle(smallPull.addComment("colleague", "@tribunal review"));
  expect(getBotOutput(smallPull).states).toEqual(["APPROVED"]);
  expectUnreviewed(backlogPull);
  await app.runAndWaitUntilIdle(backlogPull.close());
  expect(getBotOutput(smallPull).check?.conclusion).toBe("success");

  // The same head and base branch give the same diff.
  const retargetedDraft = await openDraft({ files: { "a.ts": "1\n" }, base: "staging" });
  await app.runAndWaitUntilIdle(retargetedDraft.resetHead(smallPull.head));
  expect(getBotOutput(retargetedDraft).check).toMatchObject({
    conclusion: "success",
    title: "Reviewed: no open issues",
  });
  await app.runAndWaitUntilIdle(retargetedDraft.changeBase("main"));
  expectUnreviewed(retargetedDraft);
  expect(getBotOutput(smallPull).check?.title).toBe(`#${retargetedDraft.number}: Not reviewed`);

  await app.runAndWaitUntilIdle(retargetedDraft.markReady());
  expect(getBotOutput(smallPull).check).toMatchObject({
    conclusion: "failure",
    title: expect.stringMatching(`^#${retargetedDraft.number}: `),
  });
  await app.runAndWaitUntilIdle(retargetedDraft.close());
  expect(getBotOutput(smallPull).check?.conclusion).toBe("success");

  // A closed pull request leaves its passing check on the commit.
  await app.runAndWaitUntilIdle(smallPull.close());
  expectUnreviewed(await openDraft({ branch: "feature" }));
});
