import type { Octokit } from "@octokit/core";
import type { RepositoryName } from "#/lib/domain/pull/snapshot.ts";
import { classifyGitHubError } from "./errors.ts";

const TIMEOUT_MS = 30_000;
const MAX_TAIL_CHARACTERS = 200_000;

/** Streams the log of the GitHub Actions job `jobId`, and returns its last whole lines within `MAX_TAIL_CHARACTERS`. */
export async function fetchJobLogTail(
  octokit: Octokit,
  { owner, name }: RepositoryName,
  jobId: number,
): Promise<string> {
  const { data } = await octokit
    .request("GET /repos/{owner}/{repo}/actions/jobs/{job_id}/logs", {
      owner,
      repo: name,
      job_id: jobId,
      request: { parseSuccessResponseBody: false, signal: AbortSignal.timeout(TIMEOUT_MS) },
    })
    .catch((error) => Promise.reject(classifyGitHubError(error)));
  let tail = "";
  for await (const text of (data as ReadableStream).pipeThrough(new TextDecoderStream()))
    tail = (tail + text).slice(-MAX_TAIL_CHARACTERS);
  // The secret scanner would not recognize a secret in a truncated first line.
  return tail.length < MAX_TAIL_CHARACTERS ? tail : tail.replace(/^.*/, "");
}
