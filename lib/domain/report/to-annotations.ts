import { formatFindingId, listKeptFindings } from "#/lib/domain/findings/finding.ts";
import { replaceControlCharacters } from "#/lib/domain/markdown/markdown.ts";
import type { ReportedFinding, ReviewReport } from "./report.ts";

type AnnotationLevel = "error" | "warning" | "notice";

const LEVEL_BY_SEVERITY = { P0: "error", P1: "warning", P2: "notice" } as const;

/**
 * Formats `findings`, `failures` and `notices` as workflow commands, which GitHub Actions shows as annotations on the
 * diff.
 */
export function toAnnotations({
  findings,
  failures,
  notices,
}: Pick<ReviewReport, "findings" | "failures" | "notices">): string {
  return [
    ...listKeptFindings(findings).map(formatFindingAnnotation),
    ...failures.map(({ role, reason }) =>
      formatAnnotation("error", `${role}: ${reason}`, { title: "The review is incomplete" }),
    ),
    ...notices.map((notice) => formatAnnotation("notice", notice, { title: "Tribunal" })),
  ].join("");
}

function formatFindingAnnotation({ number, severity, location, title, claim, fix }: ReportedFinding): string {
  const { path, side, start, end } = location;
  return formatAnnotation(LEVEL_BY_SEVERITY[severity], fix ? `${claim}\nFix: ${fix}` : claim, {
    file: path,
    ...(side === "head" && start > 0 && { line: String(start), endLine: String(end) }),
    title: `${severity} ${formatFindingId(number)} ${title}`,
  });
}

/** The result is one line, so `message` cannot start another workflow command. */
export function formatAnnotation(
  level: AnnotationLevel,
  message: string,
  properties: Record<string, string>,
): string {
  const percentEncodeText = (text: string, pattern: RegExp): string =>
    replaceControlCharacters(text).replace(pattern, encodeURIComponent);
  const encodedProperties = Object.entries(properties).map(
    ([name, value]) => `${name}=${percentEncodeText(value, /[%\n:,]/g)}`,
  );
  return `::${level} ${encodedProperties.join(",")}::${percentEncodeText(message, /[%\n]/g)}\n`;
}
