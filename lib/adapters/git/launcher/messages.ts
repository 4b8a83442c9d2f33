import type { GitCommand, GitExit } from "./spawn-git.ts";

/** `id` identifies one git process. Output is sent only in reply to `read`, which provides backpressure. */
export type LauncherRequest = { id: number } & (
  | { type: "start"; command: GitCommand; isAbortable: boolean }
  | { type: "read" | "abort" | "close" }
);

/** The reply to `start` or `read`. */
export type LauncherReply = { id: number; result: IteratorResult<Buffer, GitExit> };

export function createFailureResult(error: Error): LauncherReply["result"] {
  return { done: true, value: { status: error, signalCode: null, stderr: "" } };
}
