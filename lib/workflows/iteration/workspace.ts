import type { Repository } from "#/lib/adapters/git/repository.ts";
import { prestartThreads } from "#/lib/adapters/syntax/threads.ts";
import type { IterationRow } from "#/lib/domain/records/iteration.ts";
import type { PullContext } from "#/lib/domain/records/pull-history.ts";
import { openRepositoryMirror } from "#/lib/workflows/mirror.ts";
import type { Services } from "#/lib/workflows/services.ts";
import { createInterdiffLoader, type InterdiffSource } from "./interdiff.ts";
import { createTeamInputs, type TeamInputs } from "./team-inputs.ts";

export type Workspace = InterdiffSource & { mergeBase: string; teamInputs: TeamInputs };

export async function openWorkspace(
  services: Services,
  pullContext: PullContext,
  row: IterationRow,
  signal: AbortSignal,
): Promise<Workspace> {
  const { repository: repositoryRow, account } = pullContext;
  const { head, inputSnapshot, errorCount } = row;
  prestartThreads();
  const installation = await services.github.getInstallation(account.installationId ?? 0);
  const teamInputs = createTeamInputs(services, installation, pullContext, row);
  // Any call can rebuild the mirror, so each lists every commit that the iteration reads.
  const openWithCommits = (...extraCommits: string[]): Promise<Repository> => {
    const commits = [head, inputSnapshot.base, inputSnapshot.defaultHead, ...extraCommits];
    return openRepositoryMirror(services, installation, repositoryRow, {
      commits,
      signal,
      shouldRenewToken: errorCount > 0,
    });
  };
  const repository = await openWithCommits();

  return {
    repository,
    teamInputs,
    mergeBase: await repository.findMergeBase(inputSnapshot.base, head),
    loadInterdiff: createInterdiffLoader(repository, head, openWithCommits),
  };
}
