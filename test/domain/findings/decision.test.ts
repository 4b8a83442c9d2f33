import { expect, test } from "vitest";
import { computeConclusion } from "#/lib/domain/findings/decision.ts";

test.each([
  [[], true, "PASS", "APPROVE"],
  [["P2", "P2", "P2", "P2", "P2"], true, "PASS", "APPROVE"],
  [["P1", "P1", "P1", "P1"], true, "NEEDS_CHANGES", "COMMENT"],
  [["P1", "P1", "P1", "P1", "P1"], true, "NEEDS_CHANGES", "REQUEST_CHANGES"],
  [["P0"], true, "NEEDS_CHANGES", "REQUEST_CHANGES"],
  [[], false, "INCOMPLETE", "COMMENT"],
  [["P0"], false, "INCOMPLETE", "REQUEST_CHANGES"],
] as const)(
  "open findings %j with isComplete %s give the verdict %s and the decision %s",
  (severities, isComplete, verdict, decision) => {
    const openFindings = severities.map((severity) => ({ severity }));

    expect(computeConclusion(openFindings, { isComplete, blockAtP1: 5 })).toEqual({ verdict, decision });
  },
);
