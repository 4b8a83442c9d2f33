import { expect, test } from "vitest";
import {
  SERIAL_REQUESTS_DEFECT,
  SIGN_IN_DEFECTS,
  SQL_INJECTION_DEFECT,
} from "#/test/scenarios/sign-in-change.ts";
import { parseModelRequest } from "#/test/support/parse-model-request.ts";
import { EMPTY_REVIEW } from "#/test/support/scripted-panel.ts";
import { runTestPanel } from "./harness.ts";

test("with no findings and no handoff notes, neither critic nor judge is called", async () => {
  const panelResult = await runTestPanel();

  expect(panelResult.model.calls.map(({ request }) => parseModelRequest(request).role).sort()).toEqual([
    "contracts",
    "performance",
    "robustness",
    "spec",
    "standards",
  ]);
  expect(panelResult).toMatchObject({
    decision: "APPROVE",
    walkthrough: ["A scripted account of the change."],
    positives: ["The change is easy to follow."],
  });
});

test("a skipped reviewer is not called, and another writes the walkthrough", async () => {
  const { model, walkthrough, findings } = await runTestPanel({
    defects: [SERIAL_REQUESTS_DEFECT],
    policy: { skip_reviewers: ["performance"] },
  });

  expect(model.listRoleCalls("performance")).toEqual([]);
  expect(findings).toEqual([]);
  expect(walkthrough).toHaveLength(1);
});

test("findings are numbered by descending severity, and each is judged once", async () => {
  const { keptFindings, decision, model } = await runTestPanel({ defects: SIGN_IN_DEFECTS });
  const listSubmittedNumbers = (role, heading) =>
    model
      .listRoleCalls(role)
      .flatMap(({ request }) =>
        parseModelRequest(request)
          .listSectionEntries(heading)
          .map(({ number }) => number),
      )
      .sort();

  expect(keptFindings.map(({ number, severity }) => `${number} ${severity}`).join()).toBe(
    "1 P0,2 P0,3 P1,4 P1,5 P1,6 P2,7 P2",
  );
  expect(listSubmittedNumbers("critic", "Findings to test")).toEqual([1, 2, 3, 4, 5, 6, 7]);
  expect(listSubmittedNumbers("judge", "Findings to rule on")).toEqual([1, 2, 3, 4, 5, 6, 7]);
  expect(decision).toBe("REQUEST_CHANGES");
});

test("a reviewer's severity can differ from the category's default, and its confidence is passed to the critic", async () => {
  const { keptFindings, model } = await runTestPanel({
    defects: [{ ...SQL_INJECTION_DEFECT, finding: { severity: "P2", confidence: "low" } }],
  });

  expect(
    parseModelRequest(model.listRoleCalls("critic")[0].request).listSectionEntries("Findings to test"),
  ).toMatchObject([{ severity: "P2", confidence: "low" }]);
  expect(keptFindings).toMatchObject([{ category: "security_vulnerability", severity: "P2" }]);
});

test("the critic investigates handoff notes, and the judge rules on the confirmed ones", async () => {
  const { handoffs, keptFindings } = await runTestPanel({
    handoffs: [
      { note: "The query is built from text.", defect: SQL_INJECTION_DEFECT },
      { note: "The guard may be unused." },
    ],
  });

  expect(handoffs).toMatchObject([{ from: "performance", held: true }, { held: false }]);
  expect(keptFindings).toMatchObject([
    { title: SQL_INJECTION_DEFECT.title, sources: [{ raisedBy: "critic" }], ruling: { verified: true } },
  ]);
});

test("the judge rules on at most two findings that the critic adds, with the results of their lookups and no extra call", async () => {
  const location = {
    path: "src/added.ts",
    side: "head",
    start_line: 1,
    end_line: 1,
    line_text: "release(lock);",
  };
  const buildAddedFinding = (title, overrides = {}) => ({
    ...location,
    title,
    claim: `${title}.`,
    evidence: "",
    assumptions: "",
    confidence: "high",
    category: "logic_error",
    severity: "P1",
    fix: "",
    suggestion: null,
    ...overrides,
  });
  const critique = {
    ...EMPTY_REVIEW,
    kind: "critique",
    opinions: [{ number: 1, reason: "Nothing refutes it.", opinion: "upheld", severity: "P1" }],
    findings: [
      buildAddedFinding("Valid", { lookups: [{ text: "release(", under: "src" }] }),
      buildAddedFinding("Invalid", { line_text: "missing();" }),
      buildAddedFinding("Excess"),
    ],
  };
  const { findings, model } = await runTestPanel({
    headFiles: { "src/added.ts": "release(lock);\nreturn count + 1;\n" },
    defects: [
      { snippet: "count + 1", title: "The count is too high", category: "logic_error" },
      {
        snippet: "release",
        title: "Invalid",
        category: "other",
        reviewer: "none",
        judge: { outcome: "drop" },
      },
    ],
    interceptRequest: ({ role }) => (role === "critic" ? { json: { answer: critique } } : undefined),
  });

  expect(JSON.stringify(model.listRoleCalls("judge")[0].request)).toContain(String.raw`}\nsrc/added.ts:1\n`);
  const expectedAdditionFields = {
    sources: [{ raisedBy: "critic" }],
    criticOrigin: { isAddition: true },
    ruling: { verified: true },
  };
  expect(findings).toMatchObject([
    { number: 1, disposition: "kept" },
    { ...expectedAdditionFields, number: 2, title: "Valid", disposition: "kept", location: { start: 1 } },
    {
      ...expectedAdditionFields,
      number: 3,
      title: "Invalid",
      disposition: "dropped",
      location: { start: 0 },
    },
  ]);
  expect(model.calls).toHaveLength(7);
});
