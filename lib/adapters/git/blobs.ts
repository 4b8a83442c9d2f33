import { createBatcher } from "#/lib/concurrency/batches.ts";
import { GitError } from "./errors.ts";
import type { OutputCache } from "./output-cache.ts";
import type { Git } from "./process.ts";

/** Returns the first `maxBytes` bytes of the blob `id`. */
export type ReadBlob = (id: string, maxBytes: number) => Promise<Buffer>;

type BlobRequest = { id: string; maxBytes: number };

const LINE_FEED = 0x0a;

/**
 * Returns a blob reader that caches complete blobs in `blobCache`. Concurrent reads share one `git cat-file` process,
 * which exits after its batch, so the reader has no close method.
 */
export function createBlobReader(git: Git, blobCache: OutputCache): ReadBlob {
  const requestBlob = createBatcher((batch: BlobRequest[]) => readBlobBatch(git, batch), {
    maxBatchSize: Number.POSITIVE_INFINITY,
    shouldDeferStart: true,
    shouldRetryIndividually: false,
  });

  return async (id, maxBytes) => {
    const bytes = blobCache.get(id) ?? (await requestBlob({ id, maxBytes }));
    if (!bytes) throw new GitError(`Object ${id} is missing from the repository`);
    const isComplete = bytes.length < maxBytes;
    if (isComplete) blobCache.set(id, bytes);
    return bytes.subarray(0, maxBytes);
  };
}

/** Yields the bytes of each blob in `batch`, or null for a missing object. */
async function* readBlobBatch(git: Git, batch: BlobRequest[]): AsyncGenerator<Buffer | null> {
  const input = batch.map(({ id }) => `${id}\n`).join("");
  const stdoutChunks = git.stream(["cat-file", "--batch", "--buffer"], { input });
  let bufferedBytes: Buffer = Buffer.alloc(0);

  async function readNextChunk(): Promise<Buffer> {
    const { done, value } = await stdoutChunks.next();
    if (done) throw new GitError(`git cat-file exited before returning all ${batch.length} requested blobs`);
    return value;
  }

  async function readLine(): Promise<string> {
    while (!bufferedBytes.includes(LINE_FEED))
      bufferedBytes = Buffer.concat([bufferedBytes, await readNextChunk()]);
    const lineEndIndex = bufferedBytes.indexOf(LINE_FEED);
    const line = bufferedBytes.toString("utf8", 0, lineEndIndex);
    bufferedBytes = bufferedBytes.subarray(lineEndIndex + 1);
    return line;
  }

  async function readBytes(sizeBytes: number, maxBytes: number): Promise<Buffer> {
    const chunks: Buffer[] = [];
    for (let byteCount = 0; byteCount < sizeBytes;) {
      if (bufferedBytes.length === 0) bufferedBytes = await readNextChunk();
      const chunk = bufferedBytes.subarray(0, sizeBytes - byteCount);
      if (byteCount < maxBytes) chunks.push(chunk);
      byteCount += chunk.length;
      bufferedBytes = bufferedBytes.subarray(chunk.length);
    }
    return Buffer.concat(chunks, Math.min(sizeBytes, maxBytes));
  }

  try {
    for (const { id, maxBytes } of batch) {
      const [, , sizeBytes] = (await readLine()).split(" ");
      if (sizeBytes === undefined) {
        // `--batch` reports a corrupt object as missing. This command reports the corruption, which triggers a mirror
        // rebuild.
        await git.tryRun(["cat-file", "blob", id]);
        yield null;
        continue;
      }
      yield await readBytes(Number(sizeBytes), maxBytes);
      await readLine();
    }
  } finally {
    await stdoutChunks.return(undefined);
  }
}
