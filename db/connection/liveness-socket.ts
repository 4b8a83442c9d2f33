import { once } from "node:events";
import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";

// The kernel accepts connections on a socket exactly as long as its process exists, even if the process is suspended.
// Unlike a pid, this works across containers and is not affected by pid reuse.

/** The lowest socket path limit of any platform. Node truncates a longer path. */
const MAX_PATH_BYTES = 103;

/** Listens at `path`, replacing any existing file. Resolves to a function that stops listening. */
export async function startLivenessSocket(path: string): Promise<() => void> {
  const server = createServer((socket) => socket.destroy()).unref();
  rmSync(path, { force: true });
  await withShortPath(path, (shortPath) =>
    once(server.listen({ path: shortPath, writableAll: true }), "listening"),
  );
  return () => {
    server.close();
    rmSync(path, { force: true });
  };
}

export function isLockOwnerAlive(path: string): Promise<boolean> {
  return withShortPath(path, async (shortPath) => {
    const socket = connect(shortPath);
    const errorCode = await once(socket, "connect").then(
      () => null,
      ({ code }: NodeJS.ErrnoException) => code,
    );
    socket.destroy();
    // EAGAIN means that the listen backlog is full.
    return errorCode === null || errorCode === "EAGAIN";
  });
}

async function withShortPath<Result>(
  path: string,
  callback: (shortPath: string) => Promise<Result>,
): Promise<Result> {
  if (Buffer.byteLength(path) <= MAX_PATH_BYTES) return callback(path);
  const temporaryDirectory = mkdtempSync(join(tmpdir(), "tribunal-"));
  try {
    symlinkSync(dirname(path), join(temporaryDirectory, "link"));
    return await callback(join(temporaryDirectory, "link", basename(path)));
  } finally {
    rmSync(temporaryDirectory, { recursive: true });
  }
}
