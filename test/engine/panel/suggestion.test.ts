import { expect, test } from "vitest";
import { markCommittable } from "#/lib/engine/panel/suggestion.ts";

const FAKE_REPOSITORY = { change: [], head: { readFile: async () => "run();\n".repeat(9) } };

const buildLocation = (start: number, end = start) => ({ path: "a.ts", side: "head", start, end });

const FINDING_WITH_SUGGESTION = {
  number: 2,
  severity: "P0",
  disposition: "kept",
  location: buildLocation(3, 4),
  suggestion: "stop();",
  ruling: { verified: true, suggestionHolds: true },
};

test.each([
  ["overlaps an earlier open finding", "open", buildLocation(4, 6), [buildLocation(3)], false],
  ["overlaps an earlier open finding in a full review", "open", buildLocation(4, 6), null, false],
  [
    "overlaps an open finding whose lines the push edited",
    "open",
    buildLocation(4, 6),
    [buildLocation(6)],
    true,
  ],
  ["overlaps a fixed finding", "fixed", buildLocation(4, 6), null, true],
  ["is adjacent to an earlier open finding", "open", buildLocation(5, 6), null, true],
])(
  "markCommittable sets committable for a suggestion that %s",
  async (_, status, location, newLines, isCommittable) => {
    const findings = await markCommittable(FAKE_REPOSITORY, [FINDING_WITH_SUGGESTION], {
      known: [{ status, location }],
      newLines,
    });
    expect(findings).toMatchObject([{ committable: isCommittable }]);
  },
);
