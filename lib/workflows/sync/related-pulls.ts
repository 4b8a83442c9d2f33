import { isDeepStrictEqual } from "node:util";
import type { Db } from "#/db/database.ts";
import { listRelatedPulls } from "#/db/queries/pulls.ts";
import type { PullState } from "#/lib/domain/pull/pull-state.ts";
import type { CheckContent } from "#/lib/domain/pull/write.ts";

/**
 * Loads the pull requests that depend on `pull` and receive no webhook when it changes: those that share its old or new
 * head commit, and after a push those stacked on its branch.
 */
export function loadRelatedPulls(db: Db, { pull, snapshot }: PullState): ReturnType<typeof listRelatedPulls> {
  const { head, headRef, isFork, repository } = snapshot;
  const hasBranchMoved = pull.head !== head && !isFork && headRef !== repository.defaultBranch;
  return listRelatedPulls(db, pull, [head, pull.head ?? head], hasBranchMoved ? headRef : null);
}

/**
 * `state` and `baseRef` are compared because they affect the commit's check even while a draft's `check` stays null.
 */
export function affectsRelatedPulls({ pull, snapshot }: PullState, check: CheckContent | null): boolean {
  return !isDeepStrictEqual(
    [pull.head, pull.state, pull.baseRef, pull.check],
    [snapshot.head, snapshot.state, snapshot.baseRef, check],
  );
}
