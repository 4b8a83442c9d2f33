import { SizeLimitError } from "./errors.ts";
import type { Git } from "./process.ts";

const SIZE_CHECK_INTERVAL_MS = 1000;

/**
 * Aborts `runFetch` if the repository exceeds `maxBytes`. The size is polled, because git has no size limit for a
 * fetch.
 */
export async function withSizeLimit(
  git: Git,
  maxBytes: number,
  runFetch: (abortableGit: Git) => Promise<void>,
): Promise<void> {
  const sizeLimitController = new AbortController();
  async function checkSize(): Promise<void> {
    // A failed measurement is ignored: the fetch reports the underlying error.
    if ((await measureRepositoryBytes(git).catch(() => 0)) > maxBytes)
      sizeLimitController.abort(
        new SizeLimitError(
          `The repository's history is over ${maxBytes / 1e9} GB, the limit that TRIBUNAL_MAX_MIRROR_GB sets`,
        ),
      );
  }
  const timer = setInterval(checkSize, SIZE_CHECK_INTERVAL_MS);
  await runFetch(git.withOptions({ signal: sizeLimitController.signal })).finally(() => clearInterval(timer));
  await checkSize();
  sizeLimitController.signal.throwIfAborted();
}

/** Git counts a partly received pack under `size-garbage`. */
async function measureRepositoryBytes(git: Git): Promise<number> {
  const countOutput = await git.run(["count-objects", "--verbose"]);
  const sizeMatches = countOutput.matchAll(/^size(?:-pack|-garbage)?: (\d+)$/gm);
  return [...sizeMatches].reduce((bytes, [, kibibytes]) => bytes + Number(kibibytes) * 1024, 0);
}
