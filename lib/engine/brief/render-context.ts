import { escapeInvisibleCharacters } from "#/lib/domain/diff/render.ts";
import { describeUnreadReason } from "#/lib/domain/diff/unread-reason.ts";
import { describeLocation, formatFindingId, type KnownFinding } from "#/lib/domain/findings/finding.ts";
import { formatLessonId, type Lesson } from "#/lib/domain/findings/lesson.ts";
import type { PullMetadata } from "#/lib/domain/pull/pull-metadata.ts";
import type { ScopedFile } from "#/lib/domain/report/report.ts";
import type { TextDocument } from "./brief.ts";
import { renderSections, truncateText, wrapInDataBlock } from "./data-block.ts";
import type { DesignDocuments } from "./spec.ts";

export type ContextInput = {
  pullMetadata: PullMetadata;
  files: ScopedFile[];
  /** The rendered sections of the team's rules. */
  rules: string;
  lessons: Lesson[];
  /** The rendered tickets, already wrapped in data blocks. */
  tickets: string;
  design: DesignDocuments;
  task: string | null;
  knownFindings: KnownFinding[];
};

export const MAX_COMMIT_MESSAGES = 20;

/** The context is limited because it is input for every role, and a long brief lowers review quality. */
const CONTEXT_LIMITS = {
  descriptionCharacters: 8_000,
  commitMessageCharacters: 8_000,
  issueCharacters: 4_000,
  commentCharacters: 1_500,
  documentCharacters: 16_000,
  fileListCharacters: 12_000,
  sectionCharacters: 32_000,
};

export function renderContext({
  pullMetadata,
  files,
  rules,
  lessons,
  tickets,
  design,
  task,
  knownFindings,
}: ContextInput): string {
  const { title, description, commits, issues, discussion, checks } = pullMetadata;
  const sections = renderSections([
    ["Lessons that the maintainers have accepted", lessons.map(renderLesson).join("\n")],
    [
      "The change",
      wrapInDataBlock(
        `${title}\n\n${truncateText(description, CONTEXT_LIMITS.descriptionCharacters)}`.trim(),
      ),
    ],
    ["Commit messages", renderCommitMessages(commits)],
    [
      "Linked issues",
      renderDataList(
        issues.map(
          (issue) =>
            `#${issue.number} ${issue.title}\n${truncateText(issue.body, CONTEXT_LIMITS.issueCharacters)}`,
        ),
      ),
    ],
    ["Linked issues in trackers and other repositories", tickets],
    ["Spec", design.spec && wrapInDataBlock(renderDocument(design.spec))],
    ["Tasks", design.tasks && wrapInDataBlock(renderDocument(design.tasks))],
    ["The current task", task && wrapInDataBlock(task)],
    ["Discussion so far, newest first", renderDataList(discussion.toReversed().map(renderComment))],
    ["CI results so far", renderDataList(checks.map(({ name, result }) => `${name}: ${result}`))],
    [
      "Earlier findings, which must not be raised again unless a fixed one is back",
      renderDataList(knownFindings.map(renderKnownFinding)),
    ],
    [
      "Changed files",
      wrapInDataBlock(
        truncateText(files.map(renderScopedFile).join("\n"), CONTEXT_LIMITS.fileListCharacters),
      ),
    ],
  ]);
  return rules ? `${rules}\n\n${sections}` : sections;
}

function renderDataList(entryTexts: string[]): string | null {
  return entryTexts.length > 0
    ? wrapInDataBlock(truncateText(entryTexts.join("\n"), CONTEXT_LIMITS.sectionCharacters))
    : null;
}

/** `messages` share `CONTEXT_LIMITS.commitMessageCharacters`, so a single squashed commit can have a long message. */
function renderCommitMessages(messages: string[]): string | null {
  const maxCharacters = Math.max(
    Math.floor(CONTEXT_LIMITS.commitMessageCharacters / messages.length),
    CONTEXT_LIMITS.commentCharacters,
  );
  return renderDataList(messages.map((message) => `- ${truncateText(message.trim(), maxCharacters)}`));
}

function renderDocument({ path, text }: TextDocument): string {
  return `From ${path}:\n\n${truncateText(text, CONTEXT_LIMITS.documentCharacters)}`;
}

function renderLesson({ id, text, paths }: Lesson): string {
  return `${formatLessonId(id)}${paths.length > 0 ? ` (for ${paths.join(", ")})` : ""}: ${text}`.replace(
    /\s+/g,
    " ",
  );
}

function renderComment({ author, about, body }: PullMetadata["discussion"][number]): string {
  return `- ${author}${about ? `, on ${about}` : ""}: ${truncateText(body, CONTEXT_LIMITS.commentCharacters)}`;
}

function renderKnownFinding({ number, status, location, title, claim }: KnownFinding): string {
  return `${formatFindingId(number)} (${status}) ${describeLocation(location)}: ${title}. ${truncateText(claim, 300)}`;
}

function renderScopedFile({ path, status, additions, deletions, reason }: ScopedFile): string {
  return `${escapeInvisibleCharacters(path)} (${status}, ${reason ? `not shown: ${describeUnreadReason(reason)}` : `+${additions} -${deletions}`})`;
}
