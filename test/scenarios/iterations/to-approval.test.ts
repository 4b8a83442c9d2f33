import { expect, test } from "vitest";
import {
  SIGN_IN_DEFECTS,
  SIGN_IN_FILES,
  SIGN_IN_FIXES,
  SQL_INJECTION_DEFECT,
  UNTESTED_GUARD_DEFECT,
} from "#/test/scenarios/sign-in-change.ts";
import { getBotOutput, startTestApp } from "#/test/scenarios/test-app.ts";
import type { SeededDefect } from "#/test/support/scripted-panel.ts";

const deferrableDefect: SeededDefect = {
  ...UNTESTED_GUARD_DEFECT,
  getRecheckOverrides(messages) {
    if (messages.some(({ text }) => text.includes("will add tests")))
      return { stance: "answers", status: "deferred" };
    return messages.length > 0 ? { stance: "answers", reply: "It still has no test." } : undefined;
  },
};

test("the decision changes from REQUEST_CHANGES to COMMENT to APPROVE over three iterations", async () => {
  const defects = SIGN_IN_DEFECTS.map((defect) =>
    defect === UNTESTED_GUARD_DEFECT ? deferrableDefect : defect,
  );
  const app = await startTestApp({ defects });

  const pull = await app.openPull(SIGN_IN_FILES, { title: "Add user authentication" });
  expect(getBotOutput(pull).states).toEqual(["CHANGES_REQUESTED"]);
  expect(getBotOutput(pull).check?.conclusion).toBe("failure");

  app.github.webhooks.hold();
  await pull.push(SIGN_IN_FIXES);
  await pull.addComment(
    "author",
    "@tribunal Fixed the SQL injection and the password storage. Tests will be in a separate PR.",
  );
  app.github.webhooks.release();
  await app.waitUntilIdle();

  expect(getBotOutput(pull).states).toEqual(["DISMISSED", "COMMENTED"]);
  expect(getBotOutput(pull).check?.conclusion).toBe("success");
  expect(getBotOutput(pull).getThreadByTitle(SQL_INJECTION_DEFECT.title)).toMatchObject({
    resolved: true,
    comments: [{}, { body: expect.stringContaining("Fixed.") }],
  });
  expect(pull.threads.filter(({ resolved }) => !resolved)).toEqual([
    getBotOutput(pull).getThreadByTitle(UNTESTED_GUARD_DEFECT.title),
  ]);

  await app.runAndWaitUntilIdle(
    pull.addComment("author", "@tribunal Agreed, I will add tests. Can you approve?"),
  );

  expect(getBotOutput(pull).states).toEqual(["DISMISSED", "COMMENTED", "APPROVED"]);
  expect(getBotOutput(pull).reviews.at(-1)?.commit).toBe(pull.head);
  expect(pull.threads.map(({ resolved }) => resolved)).toEqual([true, true, true, true, true]);
  expect(getBotOutput(pull).summaries).toEqual([expect.stringContaining("The guard has no test: deferred")]);
  const { iterations } = await app.loadPullHistory(pull);
  expect(iterations.map(({ decision }) => decision)).toEqual(["REQUEST_CHANGES", "COMMENT", "APPROVE"]);
});
