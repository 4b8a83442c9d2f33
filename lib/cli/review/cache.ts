import { hash } from "node:crypto";
import { access, constants, glob, mkdir, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { ModelConfig } from "#/lib/adapters/model/config.ts";
import { getCacheDirectory } from "#/lib/cli/cache-directory.ts";

const MAX_AGE_MS = 7 * 24 * 60 * 60_000;

/**
 * Deletes expired responses and returns the cache directory, or null if it is not writable. Each pair of `provider` and
 * `baseUrl` has its own directory, because two servers can use the same name for different models.
 */
export async function openReviewCache({ provider, baseUrl }: ModelConfig): Promise<string | null> {
  const directory = getCacheDirectory("responses", hash("sha256", `${provider} ${baseUrl}`).slice(0, 16));
  try {
    await mkdir(directory, { recursive: true, mode: 0o700 });
    await access(directory, constants.W_OK);
  } catch {
    return null;
  }
  // The cleanup includes the endpoints that are no longer in use. Another process can delete a file at the same time.
  await Promise.allSettled(
    (await Array.fromAsync(glob("*/*", { cwd: dirname(directory) }))).map(async (relativePath) => {
      const absolutePath = join(dirname(directory), relativePath);
      if (Date.now() - (await stat(absolutePath)).mtimeMs > MAX_AGE_MS) await rm(absolutePath);
    }),
  );
  return directory;
}
