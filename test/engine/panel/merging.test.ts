import { describe, expect, test } from "vitest";
import { SQL_INJECTION_DEFECT } from "#/test/scenarios/sign-in-change.ts";
import type { SeededDefect } from "#/test/support/scripted-panel.ts";
import { runTestPanel } from "./harness.ts";

describe("merging", () => {
  const duplicateDefect: SeededDefect = {
    snippet: "db.query(query)",
    title: "The query runs unchecked",
    category: "logic_error",
  };

  test("identical claims from two reviewers are merged before the critic stage", async () => {
    const { findings } = await runTestPanel({
      defects: [SQL_INJECTION_DEFECT, { ...SQL_INJECTION_DEFECT, reviewer: "robustness" }],
    });

    expect(findings).toMatchObject([{ sources: [{ raisedBy: "robustness" }, { raisedBy: "contracts" }] }]);
  });

  test.each([
    ["states both consequences in an amended claim", { claim: "Both consequences." }, "Both consequences."],
    [
      "does not amend the claim",
      undefined,
      `${SQL_INJECTION_DEFECT.title}.\n\nAlso, at \`src/user.service.ts:3\`: ${duplicateDefect.title}.`,
    ],
  ])(
    "no consequence is lost if the judge merges two findings and %s",
    async (_, amendedFields, expectedClaim) => {
      const { keptFindings } = await runTestPanel({
        defects: [
          { ...SQL_INJECTION_DEFECT, judge: { amended: amendedFields } },
          { ...duplicateDefect, judge: { duplicateOf: SQL_INJECTION_DEFECT.title } },
        ],
      });

      expect(keptFindings).toMatchObject([{ title: SQL_INJECTION_DEFECT.title, claim: expectedClaim }]);
    },
  );

  test("the judge merges the remaining duplicates into the most severe, regardless of the merge direction", async () => {
    const { findings } = await runTestPanel({
      defects: [{ ...SQL_INJECTION_DEFECT, judge: { duplicateOf: duplicateDefect.title } }, duplicateDefect],
    });

    expect(findings).toMatchObject([
      {
        disposition: "kept",
        severity: "P0",
        sources: [{ raisedBy: "contracts" }, { raisedBy: "robustness" }],
      },
      { disposition: "merged", mergedInto: 1 },
    ]);
  });

  test.each([
    ["two mutual duplicates merge into one", { duplicateOf: duplicateDefect.title }, ["kept", "merged"]],
    ["a duplicate of a dropped finding is kept", { outcome: "drop" as const }, ["dropped", "kept"]],
  ])("%s", async (_, judgeScript, expectedDispositions) => {
    const { findings } = await runTestPanel({
      defects: [
        { ...SQL_INJECTION_DEFECT, judge: judgeScript },
        { ...duplicateDefect, judge: { duplicateOf: SQL_INJECTION_DEFECT.title } },
      ],
    });

    expect(findings.map(({ disposition }) => disposition)).toEqual(expectedDispositions);
  });
});
