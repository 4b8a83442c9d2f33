import { openWorkingCopy } from "#/lib/adapters/git/repository.ts";
import { openCachedMirror } from "#/lib/cli/review-input/cached-mirror.ts";
import { MAX_COMMIT_MESSAGES } from "#/lib/engine/brief/render-context.ts";
import type { Environment } from "#/lib/server/config/environment.ts";
import { type EvalCase, isLocalRepository } from "./case.ts";
import type { OpenedChange } from "./local-change.ts";

/** Only `head` and its ancestors are read, so the panel cannot read the commit that fixed the defects. */
export async function openCommitChange(
  { repo, base, head }: Extract<EvalCase, { kind: "commits" }>,
  github: Environment["github"],
): Promise<OpenedChange> {
  const repository = isLocalRepository(repo)
    ? await openWorkingCopy(repo)
    : await openCachedMirror(github, { key: encodeURIComponent(repo.toLowerCase()), fullName: repo }, [
        base,
        head,
      ]);
  const mergeBase = await repository.findMergeBase(
    await repository.resolveCommit(base),
    await repository.resolveCommit(head),
  );
  const commitMessages = await repository.listCommitMessages(mergeBase, head, MAX_COMMIT_MESSAGES);
  const title = commitMessages[0]?.split("\n", 1)[0] ?? "";
  return {
    repository,
    range: { base: mergeBase, target: { commit: head } },
    pullMetadata: {
      title,
      description: "",
      branch: null,
      commits: commitMessages,
      issues: [],
      discussion: [],
      checks: [],
    },
  };
}
