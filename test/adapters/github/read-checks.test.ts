import { expect, test } from "vitest";
import { readChecks } from "#/lib/adapters/github/read-checks.ts";

const APP_ID = 7;
const PASSED_CHECK_RUN = { name: "build", conclusion: "SUCCESS" };

function readTestChecks({
  suites = [],
  runs = [PASSED_CHECK_RUN],
  runCount = runs.length,
  suiteCount = suites.length,
}) {
  const statusCheckRollup = { contexts: { totalCount: runCount, nodes: runs } };
  return readChecks(
    { oid: "head", statusCheckRollup, allSuites: { totalCount: suiteCount, nodes: suites } },
    APP_ID,
  );
}

test.each([
  ["github-actions", "QUEUED", null, ["pending"]],
  ["github-actions", "COMPLETED", "ACTION_REQUIRED", ["pending"]],
  ["github-actions", "COMPLETED", "STARTUP_FAILURE", ["failed"]],
  ["github-actions", "COMPLETED", "FAILURE", ["failed"]],
  ["github-actions", "COMPLETED", "CANCELLED", ["unfinished"]],
  ["github-actions", "COMPLETED", "SUCCESS", []],
  ["an-idle-app", "QUEUED", null, []],
])(
  "a check suite of %s with status %s and conclusion %s yields the workflow states %j",
  (slug, status, conclusion, expectedStates) => {
    const { workflows } = readTestChecks({ suites: [{ databaseId: 1, app: { slug }, status, conclusion }] });
    expect(workflows.map(({ state }) => state)).toEqual(expectedStates);
  },
);

test("a queued workflow counts as not started only while it has no jobs", () => {
  const suites = [{ databaseId: 1, app: { slug: "github-actions" }, status: "QUEUED", updatedAt: 0 }];
  const waitingJob = { name: "build", conclusion: null, checkSuite: { databaseId: 1 } };
  const listQueuedTimes = (runs) =>
    readTestChecks({ suites, runs }).workflows.map((workflow) => workflow.queuedAt);
  expect([listQueuedTimes([]), listQueuedTimes([waitingJob])]).toEqual([[new Date(0)], [undefined]]);
});

test("a check blocks a merge unless its conclusion is success, neutral or skipped", () => {
  const runs = ["SUCCESS", "NEUTRAL", "SKIPPED", "CANCELLED", "TIMED_OUT", "STALE", "ACTION_REQUIRED"].map(
    (conclusion) => ({ name: conclusion, conclusion }),
  );
  const passingChecks = readTestChecks({ runs }).checks.filter(
    ({ state }) => state === "passed" || state === "skipped",
  );
  expect(passingChecks.map(({ name }) => name)).toEqual(["SUCCESS", "NEUTRAL", "SKIPPED"]);
});

test("a truncated list of checks is not treated as complete", () => {
  const countOverrides = [{}, { runCount: 101 }, { suiteCount: 101 }];
  expect(countOverrides.map((countOverride) => readTestChecks(countOverride).hasAllChecks)).toEqual([
    true,
    false,
    false,
  ]);
  expect(readChecks(undefined, APP_ID).hasAllChecks).toBe(false);
});

/** Builds a check suite, ordered by `databaseId`. Omit `workflowId` to simulate an App without Actions access. */
const buildSuite = (databaseId, workflowId?, event = "push", conclusion = "FAILURE") => ({
  databaseId,
  status: "COMPLETED",
  conclusion,
  app: { databaseId: 1, slug: "github-actions" },
  workflowRun: workflowId ? { event, workflow: { databaseId: workflowId, name: "CI" } } : null,
});
const PASSED_SUITE = buildSuite(1, 10, "push", "SUCCESS");

test.each([
  ["FAILURE", "a later run of its workflow", buildSuite(1, 10), "SUCCESS", buildSuite(2, 10), true],
  ["FAILURE", "a re-run of its job", PASSED_SUITE, "SUCCESS", PASSED_SUITE, true],
  ["FAILURE", "another job of its matrix", buildSuite(1, 10), "SUCCESS", buildSuite(1, 10), false],
  ["FAILURE", "another workflow", buildSuite(1, 10), "SUCCESS", buildSuite(2, 11), false],
  ["FAILURE", "another event", buildSuite(1, 10), "SUCCESS", buildSuite(2, 10, "pull_request"), false],
  ["FAILURE", "an unknown workflow", buildSuite(1), "SUCCESS", buildSuite(2), false],
  ["FAILURE", "a later run of its workflow", buildSuite(1, 10), "SKIPPED", buildSuite(2, 10), false],
  ["CANCELLED", "an unknown workflow", buildSuite(1), "SUCCESS", buildSuite(2), true],
  ["CANCELLED", "another event", buildSuite(1, 10), "SUCCESS", buildSuite(2, 10, "pull_request"), true],
  ["CANCELLED", "another workflow", buildSuite(1, 10), "SUCCESS", buildSuite(2, 11), false],
  ["CANCELLED", "an unknown workflow", buildSuite(1), "SKIPPED", buildSuite(2), false],
])(
  "a %s check run is superseded or retained after a run with the same name in %s (case %#)",
  (firstConclusion, _description, earlierSuite, secondConclusion, laterSuite, isSuperseded) => {
    const runs = [
      { name: "build", databaseId: 1, conclusion: firstConclusion, checkSuite: earlierSuite },
      { name: "build", databaseId: 2, conclusion: secondConclusion, checkSuite: laterSuite },
    ];
    expect(readTestChecks({ runs }).checks).toHaveLength(isSuperseded ? 1 : 2);
  },
);

test("a suite that never started is superseded only by a later run of the same workflow", () => {
  const queuedSuite = { ...buildSuite(1, 10), status: "QUEUED", conclusion: null };
  const listWorkflowsAfterRun = (workflowId) =>
    readTestChecks({ suites: [queuedSuite, buildSuite(2, workflowId, "push", "SUCCESS")] }).workflows;
  expect([listWorkflowsAfterRun(10), listWorkflowsAfterRun(11)]).toMatchObject([
    [],
    [{ name: "CI", state: "pending" }],
  ]);
});

test.each([
  ["contexts.nodes", { statusCheckRollup: { contexts: { totalCount: 1, nodes: null } } }],
  ["a node of contexts", { statusCheckRollup: { contexts: { totalCount: 1, nodes: [null] } } }],
  ["allSuites", { allSuites: null }],
  ["checkSuites", { checkSuites: null }],
])("the checks are incomplete if %s is null", (_field, commit) => {
  expect(readChecks(commit, APP_ID).hasAllChecks).toBe(false);
});

const WORKFLOW_RUN_WITHOUT_ID = { workflowRun: { event: "push", workflow: { databaseId: null } } };

test.each([
  ["the run", null, {}],
  ["the workflow", 1, WORKFLOW_RUN_WITHOUT_ID],
])("a failed check run is not superseded if the id of %s is null", (_owner, databaseId, suiteFields) => {
  const runs = [
    {
      name: "build",
      databaseId,
      conclusion: "FAILURE",
      checkSuite: { ...buildSuite(1, 10), ...suiteFields },
    },
    { ...PASSED_CHECK_RUN, databaseId: 2, checkSuite: { ...buildSuite(2, 10), ...suiteFields } },
  ];
  expect(readTestChecks({ runs }).checks.map(({ state }) => state)).toEqual(["failed", "passed"]);
});

test("a failed suite without an id is not matched to the check runs of another suite without an id", () => {
  const runs = [{ ...PASSED_CHECK_RUN, checkSuite: buildSuite(null, 11) }];
  expect(readTestChecks({ suites: [buildSuite(null, 10)], runs }).workflows).toEqual([
    { name: "CI", state: "failed" },
  ]);
});
