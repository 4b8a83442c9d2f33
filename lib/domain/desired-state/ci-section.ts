import {
  formatBulletList,
  formatCodeSpan,
  formatSection,
  sanitizeInlineMarkdown,
} from "#/lib/domain/markdown/markdown.ts";
import { listCiExplanations, listFailedChecks } from "#/lib/domain/pull/ci-failures.ts";
import type { PullState } from "#/lib/domain/pull/pull-state.ts";

const MAX_LISTED_CHECKS = 10;

/** Renders the summary's section on the failed checks in `pullState.snapshot`. Returns null if no check failed. */
export function renderCiSection(pullState: PullState): string | null {
  const { snapshot } = pullState;
  const explanationsByJobId = new Map(listCiExplanations(pullState).map(({ jobId, text }) => [jobId, text]));
  const lines = listFailedChecks(snapshot).map(({ name, jobId }) => {
    const text = jobId !== undefined && explanationsByJobId.get(jobId);
    return `${formatCodeSpan(name)}${text ? `: ${sanitizeInlineMarkdown(text)}` : ""}`;
  });
  const omittedCount = lines.length - MAX_LISTED_CHECKS;
  return formatSection(
    `❌ **[CI failed](${snapshot.url}/checks)**`,
    formatBulletList([
      ...lines.slice(0, MAX_LISTED_CHECKS),
      ...(omittedCount > 0 ? [`${omittedCount} more`] : []),
    ]),
  );
}
