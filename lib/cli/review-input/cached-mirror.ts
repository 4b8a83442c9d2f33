import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { openMirror } from "#/lib/adapters/git/mirror.ts";
import type { Repository } from "#/lib/adapters/git/repository.ts";
import { getCacheDirectory } from "#/lib/cli/cache-directory.ts";
import type { Environment } from "#/lib/server/config/environment.ts";

/** Opens a mirror in the user's cache directory that contains `commits`. `key` names the mirror's directory. */
export async function openCachedMirror(
  { url, token }: Pick<Environment["github"], "url" | "token">,
  { key, fullName }: { key: string; fullName: string },
  commits: string[],
): Promise<Repository> {
  const mirrorsDirectory = getCacheDirectory("mirrors", new URL(url).hostname);
  await mkdir(mirrorsDirectory, { recursive: true, mode: 0o700 });
  return openMirror({
    dir: join(mirrorsDirectory, `${key}.git`),
    url: `${url}/${fullName}.git`,
    getToken: async () => token ?? "",
    commits,
  });
}
