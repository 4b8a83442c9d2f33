import { expect, test } from "vitest";
import { renderHeadlineWithLocation } from "#/lib/domain/comments/finding.ts";
import { renderFindingEvent, renderInlineComment } from "#/lib/domain/desired-state/review-text.ts";
import {
  parseBodyFindings,
  parseEvent,
  parseInlineFinding,
  parseReviewedSha,
} from "#/lib/domain/restore/parse-posts.ts";

const FINDING_FIELDS = {
  number: 12,
  severity: "P1",
  category: "logic_error",
  title: "`a\\[0]` is read before <init> · see #4",
  claim: "It throws for @admin.\n\nThe [second] call | fails.",
  evidence: "Line 3 reads it.",
  assumptions: "",
  fix: "Call `init` first.",
};
const FINDING_LOCATION = { path: "src/a b.ts", side: "head", start: 3, end: 5 };

test("an inline comment parses back to its finding", () => {
  const originalFinding = { ...FINDING_FIELDS, suggestion: "init();", location: FINDING_LOCATION };
  const body = renderInlineComment(
    {
      original: originalFinding,
      severity: "P1",
      location: FINDING_LOCATION,
      progress: {},
      events: [],
    },
    { appSlug: "tribunal", canFix: true },
  );
  expect(parseInlineFinding(body)).toEqual({ ...FINDING_FIELDS, location: null });
});

test.each([
  FINDING_LOCATION,
  { ...FINDING_LOCATION, side: "base", end: 3 },
  { ...FINDING_LOCATION, start: 0, end: 0 },
])("a finding in a review body keeps its location %j", (location) => {
  const body = `**COMMENT**\n\n---\n\n${renderHeadlineWithLocation({ ...FINDING_FIELDS, location })}\n\nIt throws.`;
  expect(parseBodyFindings(body)).toMatchObject([{ number: 12, title: FINDING_FIELDS.title, location }]);
});

test.each([
  ["🔴", "P0"],
  ["🟡", "P1"],
  ["🟢", "P2"],
])("the badge %s of release 0.1 parses as %s", (badge, severity) => {
  const expected = { number: 3, severity, title: "It throws", claim: "Always.", fix: "Catch it." };
  const text = "Always.\n\n**Fix:** Catch it.";
  expect(
    parseInlineFinding(`${badge} **F-3** It throws\n\n${text}\n\n<sub>${severity} · logic error</sub>`),
  ).toMatchObject({ ...expected, category: "logic_error" });
  expect(
    parseBodyFindings(`**COMMENT**\n\n---\n\n${badge} **F-3** It throws · \`a.ts:2\`\n\n${text}`),
  ).toMatchObject([expected]);
});

test.each(["INCOMPLETE, REQUEST_CHANGES", "1 blocking issue, 1 to fix", "Not reviewed"])(
  "the commit is read from the headline %j",
  (resultLabel) => {
    expect(parseReviewedSha(`**${resultLabel}** at \`426e45d\` · details`)).toBe("426e45d");
  },
);

test("a headline inside a code fence is not a finding", () => {
  const headline = renderHeadlineWithLocation({ ...FINDING_FIELDS, location: FINDING_LOCATION });
  expect(parseBodyFindings(`**COMMENT**\n\n\`\`\`\n\n---\n\n${headline}\n\`\`\``)).toEqual([]);
});

test.each([
  ...["fixed", "withdrawn", "deferred", "conceded", "upheld", "contested", "reopened", "raised"].map(
    (kind) => [kind, null, null],
  ),
  ["dismissed", "maintainer", null],
  ["reopened", "maintainer", null],
  ["regraded", "maintainer", "P2"],
])("the event %s by %s parses back", (kind, actor, severity) => {
  const event = { kind, actor, severity, text: "See <this>." };
  expect(parseEvent(renderFindingEvent({ ...event, iterationId: actor ? null : 1 }))).toEqual(event);
});

test("the label `Regraded` of release 0.1 parses as a severity change", () => {
  expect(parseEvent("**Regraded** to P1 by `colleague`: It is rare.")).toEqual({
    kind: "regraded",
    actor: "colleague",
    severity: "P1",
    text: "It is rare.",
  });
});
