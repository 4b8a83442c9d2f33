import { expect, test } from "vitest";
import { createCandidate } from "#/lib/domain/findings/duplicates.ts";
import type { FindingStatus, JudgedCandidate } from "#/lib/domain/findings/finding.ts";
import type { Severity } from "#/lib/domain/findings/severity.ts";
import { finalizeFindings } from "#/lib/engine/panel/finalize-findings.ts";

const buildLocation = (line: number) => ({
  path: "src/cart.ts",
  side: "head" as const,
  start: line,
  end: line,
});

function buildKeptCandidate(
  number: number,
  line: number,
  duplicateOf: number | null = null,
  severity: Severity = "P1",
): JudgedCandidate {
  const textFields = {
    title: `Defect ${number}`,
    claim: "",
    evidence: "",
    assumptions: "",
    fix: "",
    suggestion: null,
  };
  return {
    ...createCandidate(
      {
        ...textFields,
        raisedBy: "robustness",
        location: buildLocation(line),
        category: "logic_error",
        severity,
      },
      number,
    ),
    critique: null,
    ruling: {
      outcome: "keep",
      severity,
      reason: "",
      citations: [],
      verified: true,
      duplicateOf,
      suggestionHolds: false,
    },
  };
}

const FIRST_REVIEW_BRIEF = { known: [], newLines: null };

const listDispositions = (...args: Parameters<typeof finalizeFindings>) =>
  finalizeFindings(...args).map(({ disposition }) => disposition);

test("a later iteration drops a finding in code that was already reviewed, unless it is a P0", () => {
  const findings = [
    buildKeptCandidate(1, 10),
    buildKeptCandidate(2, 20, null, "P0"),
    buildKeptCandidate(3, 50),
  ];
  expect(listDispositions(findings, { known: [], newLines: [buildLocation(50)] }, [])).toEqual([
    "dropped",
    "kept",
    "kept",
  ]);
});

test("a finding on a new line is not lost by being merged into one on an old line", () => {
  const findings = [buildKeptCandidate(1, 10), buildKeptCandidate(2, 50, 1)];
  expect(listDispositions(findings, { known: [], newLines: [buildLocation(50)] }, [])).toEqual([
    "kept",
    "merged",
  ]);
});

test.each<FindingStatus>(["dismissed", "deferred", "conceded", "withdrawn"])(
  "a %s P1 suppresses its duplicate, but never a P0",
  (status) => {
    const brief = { known: [{ ...buildKeptCandidate(1, 10), status }], newLines: null };
    expect(listDispositions([buildKeptCandidate(2, 50, 1)], brief, [])).toEqual(["merged"]);
    expect(listDispositions([buildKeptCandidate(2, 50, 1, "P0")], brief, [])).toEqual(["kept"]);
  },
);

test("of two equally severe duplicates, the judge's primary finding is kept", () => {
  const findings = [buildKeptCandidate(1, 10, 2), buildKeptCandidate(2, 50)];
  expect(listDispositions(findings, FIRST_REVIEW_BRIEF, [])).toEqual(["merged", "kept"]);
});

test("duplicate notes merge with each other, and a kept finding is never merged into a note", () => {
  const findings = [buildKeptCandidate(1, 10), buildKeptCandidate(2, 20, 1), buildKeptCandidate(3, 30, 1)];
  for (const { ruling } of findings.slice(0, 2)) ruling.outcome = "note";
  expect(listDispositions(findings, FIRST_REVIEW_BRIEF, [])).toEqual(["noted", "merged", "kept"]);
});

test.each([
  [false, "Totals are wrong.\n\nAlso: Refunds are paid twice."],
  [true, "Totals are wrong."],
])("with isClaimAmended %s, merging a source with a different claim yields %j", (isClaimAmended, claim) => {
  const candidate = { ...buildKeptCandidate(1, 10), claim: "Totals are wrong." };
  candidate.sources.push({ ...candidate.sources[0], claim: "Refunds are paid twice." });
  candidate.ruling.isClaimAmended = isClaimAmended;
  expect(finalizeFindings([candidate], FIRST_REVIEW_BRIEF, [])).toMatchObject([{ claim }]);
});

test("a P0 is not suppressed through a P1 duplicate that repeats a dismissed finding", () => {
  const brief = { known: [{ ...buildKeptCandidate(1, 10), status: "dismissed" as const }], newLines: null };
  const findings = [buildKeptCandidate(2, 20, 1), buildKeptCandidate(3, 30, 2, "P0")];
  expect(listDispositions(findings, brief, [])).toEqual(["merged", "kept"]);
});

test.each([
  [["low"], "drop", "noted", "P2"],
  [["low"], "keep", "kept", "P2"],
  [["low", "medium"], "drop", "kept", "P0"],
  [[undefined], "drop", "kept", "P0"],
])(
  "a P0 with confidence %j and an unverified ruling to %s it as a P2 is %s as a %s",
  (confidenceLevels, outcome, disposition, severity) => {
    const candidate = buildKeptCandidate(1, 10, null, "P0");
    candidate.sources = confidenceLevels.map((confidence) => ({ ...candidate.sources[0], confidence }));
    Object.assign(candidate.ruling, { verified: false, outcome, severity: "P2" });
    expect(finalizeFindings([candidate], FIRST_REVIEW_BRIEF, [])).toMatchObject([{ disposition, severity }]);
  },
);

test.each([
  ["note", "noted", "dropped"],
  ["note", "open", "dropped"],
  ["note", "fixed", "noted"],
  ["keep", "noted", "kept"],
])("a ruling to %s a duplicate of an earlier %s finding makes it %s", (outcome, status, disposition) => {
  const candidate = buildKeptCandidate(2, 50, 1);
  candidate.ruling.outcome = outcome;
  const earlierFindings = [{ ...buildKeptCandidate(1, 10), status }];
  const brief = { ...FIRST_REVIEW_BRIEF, [status === "noted" ? "knownNotes" : "known"]: earlierFindings };
  expect(listDispositions([candidate], brief, [])).toEqual([disposition]);
});

test.each([
  [true, true, "keep", "kept"],
  [true, false, "keep", "dropped"],
  [true, false, "drop", "dropped"],
  [false, false, "drop", "kept"],
])(
  "a critic's finding with isAddition %s and verified %s, ruled %s, is %s",
  (isAddition, isVerified, outcome, disposition) => {
    const candidate = { ...buildKeptCandidate(1, 10), criticOrigin: { batchId: "1/1", isAddition } };
    Object.assign(candidate.ruling, { verified: isVerified, outcome });
    expect(listDispositions([candidate], FIRST_REVIEW_BRIEF, [])).toEqual([disposition]);
  },
);

function buildUncheckedArgumentCandidate(number: number, argumentName: string) {
  const candidate = buildKeptCandidate(number, 10);
  const claim = `The \`${argumentName}\` argument is used without validation.`;
  return { ...candidate, claim, sources: [{ ...candidate.sources[0], claim }] };
}

test.each([
  ["1/2", "price", "merged"],
  ["1/2", "quantity", "kept"],
  ["1/1", "price", "kept"],
])(
  "after batch 1/1 adds a finding about price, an addition of batch %s about %s is %s",
  (batchId, argumentName, disposition) => {
    const candidates = [
      { ...buildUncheckedArgumentCandidate(1, "price"), criticOrigin: { batchId: "1/1", isAddition: true } },
      { ...buildUncheckedArgumentCandidate(2, argumentName), criticOrigin: { batchId, isAddition: true } },
    ];
    expect(listDispositions(candidates, FIRST_REVIEW_BRIEF, [])).toEqual(["kept", disposition]);
  },
);

test.each([
  ["open", "price", "merged"],
  ["open", "quantity", "kept"],
  ["fixed", "quantity", "kept"],
  ["dismissed", "unitPrice", "merged"],
])(
  "on the line of an earlier %s finding about price, a similar one about %s is %s",
  (status, argumentName, disposition) => {
    const brief = { known: [{ ...buildUncheckedArgumentCandidate(1, "price"), status }], newLines: null };
    expect(listDispositions([buildUncheckedArgumentCandidate(2, argumentName)], brief, [])).toEqual([
      disposition,
    ]);
  },
);
