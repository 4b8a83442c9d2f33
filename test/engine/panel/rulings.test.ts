import { describe, expect, test } from "vitest";
import {
  SERIAL_REQUESTS_DEFECT,
  SQL_INJECTION_DEFECT,
  STORED_PASSWORD_DEFECT,
  UNCHECKED_RESPONSE_DEFECT,
  UNTESTED_GUARD_DEFECT,
} from "#/test/scenarios/sign-in-change.ts";
import { getLastUserMessage, runTestPanel } from "./harness.ts";

describe("rulings", () => {
  test("the judge drops, regrades and notes, and may overrule the critic", async () => {
    const { findings } = await runTestPanel({
      defects: [
        { ...SQL_INJECTION_DEFECT, critic: { opinion: "rejected" }, judge: { outcome: "drop" } },
        { ...STORED_PASSWORD_DEFECT, critic: { opinion: "rejected" } },
        {
          ...SERIAL_REQUESTS_DEFECT,
          critic: { opinion: "downgraded", severity: "P2" },
          judge: { severity: "P2" },
        },
        { ...UNTESTED_GUARD_DEFECT, judge: { outcome: "note" } },
      ],
    });

    expect(
      findings.map(({ critique, disposition, severity }) => [critique?.opinion, disposition, severity]),
    ).toEqual([
      ["rejected", "dropped", "P0"],
      ["rejected", "kept", "P0"],
      ["downgraded", "kept", "P2"],
      ["upheld", "noted", "P1"],
    ]);
  });

  test.each([
    ["a nonexistent quote", { quote: "escape(userId)" }, 'quotes "escape(userId)", which is not in'],
    ["a quote that is too short", { quote: ";" }, "quotes too little"],
    ["no citation", { citations: [] }, "cites nothing"],
    [
      "a missing file",
      { citations: [{ path: "safe.ts", side: "head", line: 1, quote: "safe()" }] },
      "does not exist",
    ],
  ])(
    "a ruling with %s is retried twice, and neither drops nor downgrades the finding",
    async (_, ruling, expectedCorrection) => {
      const { keptFindings, model, decision } = await runTestPanel({
        defects: [{ ...SQL_INJECTION_DEFECT, judge: { outcome: "drop", severity: "P2", ...ruling } }],
      });

      expect(model.listRoleCalls("judge")).toHaveLength(3);
      expect(getLastUserMessage(model.listRoleCalls("judge")[2])).toEqual([
        expect.stringContaining(expectedCorrection),
      ]);
      expect(keptFindings).toMatchObject([
        { severity: "P0", ruling: { verified: false }, remarks: [expect.any(String)] },
      ]);
      expect(decision).toBe("REQUEST_CHANGES");
    },
  );

  test("the policy's severity rules take precedence", async () => {
    const { findings } = await runTestPanel({
      defects: [SQL_INJECTION_DEFECT, { ...SERIAL_REQUESTS_DEFECT, judge: { severity: "P2" } }],
      policy: {
        severity_rules: [
          { path: ["src/user.*"], ignore: true },
          { reviewer: ["performance"], raise: "P0" },
        ],
      },
    });

    expect(findings).toMatchObject([
      { disposition: "dropped", remarks: ["Severity rule 1 of the policy ignores it."] },
      { disposition: "kept", severity: "P0", remarks: ["Severity rule 2 of the policy makes it P0."] },
    ]);
  });
});

describe("a suggestion", () => {
  test("is committable if the judge confirms it and the file still parses", async () => {
    expect((await runTestPanel({ defects: [UNCHECKED_RESPONSE_DEFECT] })).keptFindings).toMatchObject([
      { committable: true },
    ]);
  });

  test("is committable only for the more severe of two findings on the same lines", async () => {
    const { keptFindings } = await runTestPanel({
      defects: [
        UNCHECKED_RESPONSE_DEFECT,
        {
          snippet: UNCHECKED_RESPONSE_DEFECT.snippet,
          title: "An empty body throws",
          category: "code_style",
          finding: { suggestion: "  return response.text();" },
          judge: { severity: "P0" },
        },
      ],
    });

    expect(keptFindings).toMatchObject([
      { severity: "P1", committable: false },
      { severity: "P0", committable: true },
    ]);
  });

  test.each([
    [
      "leaves a bracket unclosed",
      { finding: { suggestion: "  if (response.ok) {\n  return response.json();" } },
    ],
    ["changes nothing", { finding: { suggestion: "  return response.json();\n" } }],
    ["contains a masked secret", { finding: { suggestion: '  return "[masked secret]";' } }],
    [
      "has no verified location",
      { finding: { ...UNCHECKED_RESPONSE_DEFECT.finding, line_text: "elsewhere()" } },
    ],
    ["is rejected by the judge", { judge: { suggestion_holds: false } }],
    ["has a ruling with a nonexistent quote", { judge: { quote: "not in the file" } }],
  ])("is not committable if it %s", async (_, defectOverrides) => {
    const { keptFindings } = await runTestPanel({
      defects: [{ ...UNCHECKED_RESPONSE_DEFECT, ...defectOverrides }],
    });

    expect(keptFindings).toMatchObject([{ committable: false, suggestion: expect.any(String) }]);
  });
});

test("the judge's amended text replaces the original in the published finding", async () => {
  const amendedFields = {
    title: "Users leak",
    claim: "Any visitor can read every user.",
    evidence: "No guard runs.",
    assumptions: "",
    fix: "Bind the id.",
  };
  const defect = {
    ...SQL_INJECTION_DEFECT,
    finding: { assumptions: "The id comes from a visitor." },
    judge: { amended: amendedFields },
  };

  const { findings } = await runTestPanel({ defects: [defect] });

  expect(findings).toMatchObject([
    { ...amendedFields, sources: [{ assumptions: "The id comes from a visitor." }] },
  ]);
});
