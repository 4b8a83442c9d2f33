import { expect, test } from "vitest";
import { listUnexplainedJobIds } from "#/lib/domain/pull/ci-failures.ts";
import { buildAct, buildIteration, buildPullState, PREVIOUS_HEAD } from "#/test/support/pull-state.ts";

const CI_CHECKS = [
  { name: "external", state: "failed" },
  { name: "lint", state: "passed", jobId: 9 },
  ...[1, 2, 3, 4].map((jobId) => ({ name: `test ${jobId}`, state: "failed", jobId })),
];
const buildAttemptedIteration = (fields) =>
  buildIteration({
    outcome: {
      ciExplanations: [
        { jobId: 1, text: null },
        { jobId: 1, text: "A typo." },
      ],
    },
    ...fields,
  });

test.for([
  ["a reviewed head", {}, [1, 2, 3]],
  ["an earlier attempt", { history: { iterations: [buildAttemptedIteration()] } }, [2, 3]],
  [
    "an attempt at another head",
    { history: { iterations: [buildAttemptedIteration({ head: PREVIOUS_HEAD }), buildIteration()] } },
    [1, 2, 3],
  ],
  ["an unreviewed head", { history: {} }, []],
  [
    "a pause",
    { history: { iterations: [buildIteration()], acts: [buildAct("colleague", { kind: "pause" })] } },
    [],
  ],
  ["`observe` mode", { policy: { mode: "observe" } }, []],
  ["a hold", { policy: { hold: ["APPROVE"] } }, []],
])("listUnexplainedJobIds selects the failed jobs to explain, given %s", ([, options, expected]) => {
  const pullState = buildPullState({
    snapshot: { checks: CI_CHECKS },
    history: { iterations: [buildIteration()] },
    ...options,
  });
  expect(listUnexplainedJobIds(pullState)).toEqual(expected);
});
