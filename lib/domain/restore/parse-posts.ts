import type { CodeLocation } from "#/lib/domain/diff/change.ts";
import { createFileLocation, type RawFinding } from "#/lib/domain/findings/finding.ts";
import { FINDING_CATEGORIES, SEVERITIES, type Severity } from "#/lib/domain/findings/severity.ts";
import { splitAtFences } from "#/lib/domain/markdown/find-code.ts";
import { stripMarker } from "#/lib/domain/pull/markers.ts";
import type { FindingEventRow } from "#/lib/domain/records/finding.ts";

/**
 * The fields of a finding that its post contains. `location` is null in an inline comment, where it comes from the
 * thread.
 */
export type ParsedFinding = Pick<
  RawFinding,
  "severity" | "category" | "title" | "claim" | "evidence" | "assumptions" | "fix"
> & { number: number; location: CodeLocation | null };

/** `actor` is the user's login, or null for an event of the panel. */
export type ParsedEvent = Pick<FindingEventRow, "kind" | "text" | "severity"> & { actor: string | null };

/** Release 0.1 wrote only a badge, with no severity code after it. */
const SEVERITY_BY_BADGE: Record<string, Severity> = { "🔴": "P0", "🟡": "P1", "🟢": "P2" };
const HEADLINE_PATTERN = /^(\S+) (?:(P\d) · )?\*\*F-(\d{1,6})\*\* (.*)$/u;
const LOCATED_TITLE_PATTERN =
  /^(.*) · (`+) ?(.+?)(?::(\d{1,9})(?:-(\d{1,9}))?( \(before the change\))?)? ?\2$/u;
const FIELD_LABEL_PATTERN = /^\*\*(Why|Assuming|Fix|Rests on|Custom reviewer):\*\*/m;
const FOOTER_PATTERN = /^<sub>(?:P\d · )?([a-z ]+)(?: · .*)?<\/sub>$/m;
/** The agent prompt and the footer follow the finding's text, in which `<` is escaped. */
const TEXT_END_PATTERN = /^<(?:details|sub)>[\s\S]*/m;
/** This list is append-only, because posts from earlier releases must remain parseable. */
const EVENT_LABELS: [string, ParsedEvent["kind"]][] = [
  ["✅ **Fixed.**", "fixed"],
  ["↩️ **Withdrawn.**", "withdrawn"],
  ["🕓 **Left for later.**", "deferred"],
  ["🤝 **Conceded.**", "conceded"],
  ["**Dismissed**", "dismissed"],
  ["**Regraded**", "regraded"],
  ["**Severity changed**", "regraded"],
  ["**Restored**", "reopened"],
  ["**Still open.**", "upheld"],
  ["⚠️ **Still open, and needs a person.**", "contested"],
  ["⚠️ **Still open, and needs attention.**", "contested"],
  ["**This is back.**", "reopened"],
  ["**This is graver than it seemed.**", "raised"],
];
const USER_LABEL_PATTERN = /^\*\*[\w ]+\*\*(?: to (P\d))? by `([^`]+)`[:.]/;

/** The inverse of `renderFindingComment`. Null if `body` does not start with a headline. */
export function parseInlineFinding(body: string): ParsedFinding | null {
  const text = removeFences(stripMarker(body));
  const [headline = "", ...lines] = text.replace(TEXT_END_PATTERN, "").split("\n");
  const [, badge = "", severityCode = SEVERITY_BY_BADGE[badge], number, title = ""] =
    HEADLINE_PATTERN.exec(headline) ?? [];
  const severity = SEVERITIES.find((candidate) => candidate === severityCode);
  if (!severity) return null;

  const [claim = "", ...fields] = lines.join("\n").split(FIELD_LABEL_PATTERN);
  const getField = (label: string): string =>
    fields.includes(label) ? unescapeMarkdown(fields[fields.indexOf(label) + 1] ?? "") : "";
  const category = FOOTER_PATTERN.exec(text)?.[1]?.replaceAll(" ", "_");
  return {
    number: Number(number),
    severity,
    category: FINDING_CATEGORIES.find((candidate) => candidate === category) ?? "other",
    title: unescapeMarkdown(title),
    claim: unescapeMarkdown(claim),
    evidence: getField("Why"),
    assumptions: getField("Assuming"),
    fix: getField("Fix"),
    location: null,
  };
}

/** Parses the findings that `renderReviewBody` wrote into a review's `body` because they had no inline comment. */
export function parseBodyFindings(body: string): ParsedFinding[] {
  return splitSections(body)
    .slice(1)
    .flatMap((section) => {
      const [headline = "", ...lines] = section.split("\n");
      const [, title, , path, start, end = start, baseSide] = LOCATED_TITLE_PATTERN.exec(headline) ?? [];
      const finding = parseInlineFinding([title, ...lines].join("\n"));
      if (!finding || !path) return [];
      const side = baseSide ? "base" : "head";
      const location: CodeLocation = start
        ? { path, side, start: Number(start), end: Number(end) }
        : createFileLocation(path);
      return { ...finding, location };
    });
}

/** The inverse of `renderFindingEvent`. Null if `text` does not start with the label of an event. */
export function parseEvent(text: string): ParsedEvent | null {
  const [userLabel, severityCode, actor = null] = USER_LABEL_PATTERN.exec(text) ?? [];
  const [label = "", kind] = EVENT_LABELS.find(([prefix]) => text.startsWith(prefix)) ?? [];
  if (!kind) return null;
  const severity = SEVERITIES.find((candidate) => candidate === severityCode) ?? null;
  return { kind, actor, severity, text: unescapeMarkdown(text.slice((userLabel ?? label).length)) };
}

/** The event that the review `body` lists after `prefix`, which is the finding's id and title. */
export function parseBodyEvent(body: string, prefix: string): ParsedEvent | null {
  const bullet = `- ${prefix} · `;
  const line = splitSections(body)[0]
    ?.split("\n")
    .find((candidate) => candidate.startsWith(bullet));
  return line ? parseEvent(line.slice(bullet.length)) : null;
}

/** The abbreviated SHA in the headline of a review `body`. */
export function parseReviewedSha(body: string): string | null {
  return /^\*\*[^*\n]+\*\* at `([0-9a-f]{7})`/.exec(stripMarker(body))?.[1] ?? null;
}

function splitSections(body: string): string[] {
  return removeFences(stripMarker(body))
    .split(/^---$/m)
    .map((section) => section.trim());
}

/** Removes the code fences of `text`, in which unescaped model output could spoof a separator or a label. */
function removeFences(text: string): string {
  return splitAtFences(text)
    .flatMap((segment) => (segment.kind === "text" ? segment.text : []))
    .join("\n");
}

/** The inverse of the escaping in `sanitizeMarkdown` and `sanitizeInlineMarkdown`, which leave code spans unchanged. */
function unescapeMarkdown(text: string): string {
  return text
    .replace(
      /\\([\\`<[|~&#>=:-])|(`+).*?\2/g,
      (codeSpan, escapedCharacter?: string) => escapedCharacter ?? codeSpan,
    )
    .replaceAll("\u200B", "")
    .trim();
}
