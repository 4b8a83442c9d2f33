import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { WorkingCopy } from "#/lib/adapters/git/repository.ts";
import { applySplices, type Splice } from "#/lib/domain/diff/splice.ts";
import { formatFindingId } from "#/lib/domain/findings/finding.ts";
import type { ReportedFinding } from "#/lib/domain/report/report.ts";
import type { ChangeRange } from "#/lib/engine/brief/masked-repository.ts";

/** Writes the committable suggestions of `findings` to the working tree, and returns one status line per file. */
export type ApplySuggestions = (findings: ReportedFinding[]) => Promise<string[]>;

/** Must run before the review, to read `changedPaths` before the user can edit them. */
export async function prepareSuggestions(
  repository: WorkingCopy,
  { base, target }: ChangeRange,
  changedPaths: string[],
): Promise<ApplySuggestions> {
  const reviewedSnapshot = repository.getSnapshot(target);
  const reviewedTextsByPath = new Map(
    await Promise.all(
      changedPaths.map(async (path) => [path, await reviewedSnapshot.readFile(path)] as const),
    ),
  );

  async function applyToFile(path: string, findings: ReportedFinding[]): Promise<string> {
    const findingIds = findings.map(({ number }) => formatFindingId(number)).join(", ");
    const [reviewedText, currentText] = await Promise.all([
      reviewedTextsByPath.get(path) ?? repository.getSnapshot(base ? { commit: base } : null).readFile(path),
      repository.getSnapshot("worktree").readFile(path),
    ]);
    // With `core.autocrlf`, the working tree has other line endings than the commit.
    if (
      currentText === null ||
      currentText.replaceAll("\r\n", "\n") !== reviewedText?.replaceAll("\r\n", "\n")
    )
      return `Did not apply ${findingIds}: ${path} differs from the version that was reviewed.`;
    const absolutePath = join(repository.root, path);
    await writeFile(
      absolutePath,
      applySplices(
        await readFile(absolutePath),
        findings.map(toSplice).toSorted((a, b) => a.at - b.at),
      ),
    );
    return `Applied ${findingIds} to ${path}.`;
  }

  return async (findings) => {
    const committableFindings = findings.filter(
      ({ disposition, committable }) => disposition === "kept" && committable,
    );
    if (committableFindings.length === 0) return ["No finding has a suggestion that can be applied."];
    const findingsByPath = Map.groupBy(committableFindings, ({ location }) => location.path);
    return Promise.all(
      findingsByPath.entries().map(([path, fileFindings]) => applyToFile(path, fileFindings)),
    );
  };
}

function toSplice({ location: { start, end }, suggestion }: ReportedFinding): Splice {
  const insertedLines = suggestion ? suggestion.replace(/\r?\n$/, "").split(/\r?\n/) : [];
  return { at: start, remove: end - start + 1, insert: insertedLines };
}
