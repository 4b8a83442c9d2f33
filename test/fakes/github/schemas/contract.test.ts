import { expect, test } from "vitest";
import { fillAndValidate } from "./contract.ts";

const LABELS_SCHEMA_NAME = "DELETE /repos/{owner}/{repo}/issues/{issue_number}/labels/{name} response";

function fillAndCollectViolations(name: string, value: unknown) {
  const githubState = { url: "http://127.0.0.1", violations: [] };
  return { value: fillAndValidate(name, value, githubState), violations: githubState.violations };
}

test("missing required fields are filled in, and existing fields are preserved", () => {
  expect(fillAndCollectViolations(LABELS_SCHEMA_NAME, [{ id: 7, name: "urgent" }])).toMatchObject({
    value: [{ id: 7, name: "urgent", description: null, default: false }],
    violations: [],
  });
});

test("an invalid value is reported, not repaired", () => {
  expect(fillAndCollectViolations(LABELS_SCHEMA_NAME, [{ id: "7" }]).violations).toEqual([
    expect.stringContaining("/0/id must be integer"),
  ]);
  expect(
    fillAndCollectViolations("webhook pull_request.opened", { pull_request: { state: "OPEN" } }).violations,
  ).toEqual([expect.stringContaining("/pull_request/state")]);
});
