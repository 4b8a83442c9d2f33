import type { RawFinding } from "#/lib/domain/findings/finding.ts";

export const TEST_LOCATION = { path: "src/cart.ts", side: "head", start: 4, end: 6 } as const;

export const buildRawFinding = (fields: Partial<RawFinding> = {}): RawFinding => ({
  raisedBy: "robustness",
  location: TEST_LOCATION,
  category: "logic_error",
  severity: "P1",
  title: "The total skips the last item",
  claim: "The loop stops one item early.",
  evidence: "It runs while `i < length - 1`.",
  assumptions: "",
  fix: "Run to the end.",
  suggestion: null,
  ...fields,
});
