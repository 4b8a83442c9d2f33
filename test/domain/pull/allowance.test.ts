import { expect, test } from "vitest";
import { planIteration } from "#/lib/domain/pull/plan-iteration.ts";
import { buildAct, buildIteration, buildPullState, HEAD, PREVIOUS_HEAD } from "#/test/support/pull-state.ts";

const SPENDING_ALLOWANCE = { allowedUsd: 4, allowanceId: 7 };
const REQUEST_TRIGGERS = {
  trigger: "request",
  full: false,
  requests: [7],
  messages: [],
  asks: [],
  ...SPENDING_ALLOWANCE,
};

test.each([
  ["is retained after its iteration is stopped", ["stopped"], HEAD, SPENDING_ALLOWANCE],
  ["is retained when a queued iteration is replaced twice", ["stopped", "queued"], HEAD, SPENDING_ALLOWANCE],
  ["ends with a finished iteration", ["stopped", "incomplete"], HEAD, {}],
  ["does not apply to a later commit", ["stopped"], PREVIOUS_HEAD, {}],
])("an allowance %s", (_name, statuses, head, expected) => {
  const iterations = statuses.map((status, index) =>
    buildIteration({ id: index + 1, status, head, triggers: REQUEST_TRIGGERS }),
  );
  const acts = [
    buildAct("maintainer", { id: 7, kind: "continue", head, detail: { maxUsd: 4 } }),
    buildAct("colleague", { id: 8, kind: "review" }),
  ];
  const { allowedUsd, allowanceId } = planIteration(buildPullState({ history: { iterations, acts } })).start
    .triggers;
  expect({ allowedUsd, allowanceId }).toEqual(expected);
});
