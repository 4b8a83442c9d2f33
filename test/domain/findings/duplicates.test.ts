import { expect, test } from "vitest";
import { appendUnstatedClaims, createCandidate, mergeRawFindings } from "#/lib/domain/findings/duplicates.ts";
import { buildRawFinding, TEST_LOCATION } from "./fixtures.ts";

test("claims merge when location, category and wording match, and keep the highest severity and every source", () => {
  const higherSeverityFinding = buildRawFinding({
    raisedBy: "spec",
    severity: "P0",
    location: { ...TEST_LOCATION, start: 6, end: 9 },
    title: "Total skips the last item",
  });

  expect(mergeRawFindings([buildRawFinding(), higherSeverityFinding], 8)).toMatchObject([
    { number: 8, severity: "P0", sources: [higherSeverityFinding, buildRawFinding()] },
  ]);
});

test.each([
  ["on other lines", { location: { ...TEST_LOCATION, start: 7, end: 7 } }],
  ["in another file", { location: { ...TEST_LOCATION, path: "src/order.ts" } }],
  ["on the other side", { location: { ...TEST_LOCATION, side: "base" as const } }],
  [
    "of another category and title",
    { category: "race_condition" as const, title: `${buildRawFinding().title} at times` },
  ],
  ["with different wording", { title: "Prices are added as floats", claim: "Rounding errors pile up." }],
])("a claim %s is not merged", (_, overrides) => {
  expect(
    mergeRawFindings([buildRawFinding(), buildRawFinding(overrides)], 1).map(({ number }) => number),
  ).toEqual([1, 2]);
});

test("similarly worded claims in different categories merge into one finding", () => {
  const rawFindings = [buildRawFinding(), buildRawFinding({ category: "wrong_behaviour", severity: "P0" })];
  expect(mergeRawFindings(rawFindings, 1)).toMatchObject([{ severity: "P0", sources: [{}, {}] }]);
});

test.each([
  ["by another reviewer on the same line", {}, 1],
  ["by the same reviewer", { raisedBy: "robustness" }, 2],
  ["by a tool", { raisedBy: "ci" }, 2],
  ["that starts on another line", { location: { ...TEST_LOCATION, start: 5 } }, 2],
  ["of another category", { category: "race_condition" }, 2],
])(
  "a reworded claim merges only with another reviewer's claim of the same line and category: %s",
  (_, overrides, candidateCount) => {
    const rewordedFinding = buildRawFinding({
      raisedBy: "spec",
      title: "The last item is never billed",
      claim: "The loop ends too early.",
      ...overrides,
    });
    expect(mergeRawFindings([buildRawFinding(), rewordedFinding], 1)).toHaveLength(candidateCount);
  },
);

test.each([
  ["`orderId` or `userId`", 1],
  ["`couponId`", 2],
])("same-line claims about `orderId` and about %s yield %i candidates", (identifiers, candidateCount) => {
  const findings = [
    buildRawFinding({ claim: "The handler never validates `orderId`." }),
    buildRawFinding({ raisedBy: "spec", claim: `The handler never validates ${identifiers}.` }),
  ];
  expect(mergeRawFindings(findings, 1)).toHaveLength(candidateCount);
});

test.each([
  ["orderId", 1],
  ["couponId", 2],
])(
  "merging a claim about %s into the same claim about orderId yields %i claims",
  (identifier, claimCount) => {
    const buildFindingForIdentifier = (name: string) =>
      buildRawFinding({ claim: `The handler never validates \`${name}\`.` });
    const { claim } = appendUnstatedClaims(createCandidate(buildFindingForIdentifier("orderId"), 1), [
      buildFindingForIdentifier(identifier),
    ]);
    expect(claim.split("Also:")).toHaveLength(claimCount);
  },
);
