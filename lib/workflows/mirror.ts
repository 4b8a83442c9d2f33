import { existsSync } from "node:fs";
import { join } from "node:path";
import { spawnGitInLauncher } from "#/lib/adapters/git/launcher/client.ts";
import { openMirror } from "#/lib/adapters/git/mirror.ts";
import type { Repository } from "#/lib/adapters/git/repository.ts";
import type { InstallationClient } from "#/lib/adapters/github/app.ts";
import type { ListedRepository } from "#/lib/adapters/github/listings.ts";
import type { Services } from "./services.ts";

export function openRepositoryMirror(
  { github, mirrorsDirectory, maxMirrorBytes }: Services,
  installation: InstallationClient,
  { id, owner, name }: ListedRepository,
  {
    shouldRenewToken = false,
    ...options
  }: { commits: string[]; signal?: AbortSignal; shouldRenewToken?: boolean },
): Promise<Repository> {
  const getToken = (): Promise<string> => installation.getGitToken({ shouldRenew: shouldRenewToken });
  return openMirror({
    ...options,
    dir: getMirrorDirectory(mirrorsDirectory, id),
    url: `${github.url}/${owner}/${name}.git`,
    getToken,
    maxBytes: maxMirrorBytes,
    spawn: spawnGitInLauncher,
  });
}

export function hasMirror({ mirrorsDirectory }: Services, { id }: { id: number }): boolean {
  return existsSync(getMirrorDirectory(mirrorsDirectory, id));
}

function getMirrorDirectory(mirrorsDirectory: string, repositoryId: number): string {
  return join(mirrorsDirectory, `${repositoryId}.git`);
}
