import { expect } from "vitest";
import { DEFAULT_POLICY } from "#/lib/domain/policy/schema.ts";
import type { PullHandle } from "#/test/fakes/github/index.ts";
import { getBotOutput, type TestApp } from "#/test/scenarios/test-app.ts";

/** A policy under which a writer's label merges a passing review immediately. */
export const MERGE_ON_LABEL_POLICY = { merge: true, expect_ci: false, ci_wait_seconds: 0 };

/** Adds the merge label to `pull`, and asserts that the check fails, no approval is active and nothing is merged. */
export async function expectBlocked(app: TestApp, pull: PullHandle) {
  await app.runAndWaitUntilIdle(pull.addLabel("maintainer", DEFAULT_POLICY.merge_label));
  expect(getBotOutput(pull).check?.conclusion).toBe("failure");
  expect(getBotOutput(pull).states).not.toContain("APPROVED");
  expect(getBotOutput(pull).summary).toContain("The review requests changes.");
  expect(pull.state).toBe("open");
}
