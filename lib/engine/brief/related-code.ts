import { countChangedLines, type FileChange, isDependencyList } from "#/lib/domain/diff/change.ts";
import { EFFORT_SETTINGS_BY_LEVEL } from "#/lib/domain/policy/effort.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import {
  createLinePredicate,
  type RetrievalPart,
  retrieveRelatedCode,
} from "#/lib/engine/related-code/retrieve.ts";
import { TOKEN_BUDGET } from "#/lib/engine/related-code/weights.ts";
import type { LoadedChange } from "./masked-repository.ts";
import type { IncrementalDiff, RelatedCodeLoader } from "./render-parts.ts";

/** Limits parse time when a change regenerates many files. */
const MAX_GENERATED_FILES = 5;

/**
 * A later iteration retrieves code for the diff from the last reviewed head. That limits it to new lines, and finds
 * the callers of a function that the change itself added.
 */
export function createRelatedCodeLoader(
  { versions, unreadFiles }: LoadedChange,
  { files, push }: IncrementalDiff,
  policy: Policy,
  totalTokenBudget: number | undefined,
): RelatedCodeLoader {
  const base = push ? versions.openCommit(push.previousHead) : versions.base;
  const isRewritten = createLinePredicate(push?.files ?? files, ({ kind }) => kind === "added");
  const unassignedFilesByPath = new Map(push?.files.map((file) => [file.path, file]));

  const generatedFiles = unreadFiles
    .filter(({ file, reason }) => !push && reason === "generated" && file.status === "modified")
    .map(({ file }) => file)
    .slice(0, MAX_GENERATED_FILES);

  const buildPart = (partFiles: FileChange[], index: number, parts: FileChange[][]): RetrievalPart => {
    const visibleFiles = partFiles.filter((file) => !isDependencyList(file));
    const analyzedFiles = push
      ? visibleFiles.flatMap(({ path }) => unassignedFilesByPath.get(path) ?? [])
      : visibleFiles;
    for (const { path } of visibleFiles) unassignedFilesByPath.delete(path);
    const tokenBudget =
      totalTokenBudget === undefined
        ? computeTokenBudget(policy, countChangedLines(analyzedFiles), push ? "push" : "firstReview")
        : totalTokenBudget / parts.length;
    return {
      visibleFiles,
      analyzedFiles,
      generatedFiles: index === 0 ? generatedFiles : [],
      tokenBudget,
    };
  };
  return (parts) => retrieveRelatedCode({ head: versions.head, base, isRewritten }, parts.map(buildPart));
}

/** Returns a token budget that is linear in `changedLineCount`, capped at `context_tokens` and scaled by `effort`. */
export function computeTokenBudget(
  { context_tokens, effort }: Pick<Policy, "context_tokens" | "effort">,
  changedLineCount: number,
  scope: keyof typeof TOKEN_BUDGET.base,
): number {
  const tokenBudget = TOKEN_BUDGET.base[scope] + TOKEN_BUDGET.perChangedLine * changedLineCount;
  return Math.min(tokenBudget, context_tokens) * EFFORT_SETTINGS_BY_LEVEL[effort].contextFactor;
}
