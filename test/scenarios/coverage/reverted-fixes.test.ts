import { expect, test } from "vitest";
import {
  BUGGY_LINES,
  buildCartFiles,
  buildCartSource,
  getFirstThread,
  INJECTION_DEFECT,
  listFindingStatuses,
  startCartFixture,
} from "#/test/scenarios/iterations/cart-fixture.ts";
import { getBotOutput } from "#/test/scenarios/test-app.ts";
import { expectBlocked, MERGE_ON_LABEL_POLICY } from "./expect-blocked.ts";

const VALIDATION_LINE = "const id = parseId(request.id);";
const buildRouteFiles = (lines) => ({ "src/route.ts": buildCartSource(lines) });

test("a fix is rechecked only when a push edits it, and a force-push to the blocked commit reopens the finding", async () => {
  const citations = [{ path: "src/route.ts", side: "head", line: 1, quote: VALIDATION_LINE }];
  const app = await startCartFixture({
    files: { ...buildCartFiles({}), ...buildRouteFiles({}) },
    defects: [{ ...INJECTION_DEFECT, getRecheckOverrides: () => ({ status: "fixed", citations }) }],
    policy: MERGE_ON_LABEL_POLICY,
  });
  const pull = await app.openPull(buildCartFiles({ 20: BUGGY_LINES.query }));
  const blockedHead = pull.head;
  const countRechecks = () => app.listModelRequests().filter(({ role }) => role === "recheck").length;

  await app.runAndWaitUntilIdle(pull.push(buildRouteFiles({ 1: VALIDATION_LINE })));
  expect(await listFindingStatuses(app, pull)).toEqual(["fixed"]);
  expect(getBotOutput(pull).states).toEqual(["DISMISSED", "APPROVED"]);

  await app.repo.commitFiles("main", { "README.md": "# Shop\n" });
  await app.runAndWaitUntilIdle(pull.rebase());
  expect(countRechecks()).toBe(1);

  await app.runAndWaitUntilIdle(pull.push(buildRouteFiles({ 2: VALIDATION_LINE })));
  expect([countRechecks(), await listFindingStatuses(app, pull)]).toEqual([2, ["fixed"]]);

  await app.runAndWaitUntilIdle(pull.resetHead(blockedHead));
  await expectBlocked(app, pull);
  expect([countRechecks(), getFirstThread(pull).resolved]).toEqual([2, false]);
});
