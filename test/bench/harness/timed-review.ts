import { DEFAULT_POLICY } from "#/lib/domain/policy/schema.ts";
import type { RepositoryHandle } from "#/test/fakes/github/index.ts";
import { loadNpmChange, type NpmChange } from "#/test/support/npm-changes.ts";
import { getBotOutput } from "#/test/support/test-environment.ts";
import { listMissedHunks, loadPlainHunks } from "./plain-diff.ts";
import { GITHUB_LATENCY_MS } from "./pr-agent.ts";
import { FINDING_COUNT, seedDefects } from "./seeded-defects.ts";
import { type BenchmarkServer, withServer } from "./server.ts";

export const TIMED_ENVIRONMENT_OPTIONS = {
  github: { latencyMs: GITHUB_LATENCY_MS },
  policy: { quiet_seconds: DEFAULT_POLICY.quiet_seconds },
};

/** One TypeScript and one JavaScript package. Neither shares a file with a measured change. */
const WARM_UP_PACKAGES = ["mobx", "commander"] as const;

/** Runs `callback` on a warmed-up server. Measure each change only once, because parses are cached. */
export function withWarmServer<Result>(callback: (server: BenchmarkServer) => Promise<Result>) {
  return withServer(TIMED_ENVIRONMENT_OPTIONS, async (server) => {
    for (const name of WARM_UP_PACKAGES) {
      const change = await loadNpmChange(name);
      server.panel.defects = seedDefects(await loadPlainHunks(change), FINDING_COUNT);
      await server.openPull(await server.createRepository(change), change);
    }
    return callback(server);
  });
}

/** Creates a repository whose mirror has the base of `change` from an earlier review, and lacks its head. */
export async function createMirroredRepository(server: BenchmarkServer, change: NpmChange) {
  const repo = await server.createRepository(change);
  server.panel.defects = [];
  // Uses another author, so that the measured author's permission is not cached.
  await server.observeReview(() =>
    repo.openPull({ author: "colleague", files: { "NOTES.md": "# Notes\n" } }),
  );
  return repo;
}

/**
 * Opens `change` in `repo`. `durationSeconds` is the time from the webhook to the posted review. Throws unless the
 * review has every seeded defect, and every reviewer's prompt has every hunk.
 */
export async function measureReview(server: BenchmarkServer, repo: RepositoryHandle, change: NpmChange) {
  const hunks = await loadPlainHunks(change);
  server.panel.defects = seedDefects(hunks, FINDING_COUNT);
  const review = await server.openPull(repo, change);

  const { states, summary = "" } = getBotOutput(review.pull);
  if (states.length !== 1 || !server.panel.defects.every(({ title }) => summary.includes(title)))
    throw new Error(
      `Expected 1 review of ${change.name} with every seeded defect, got ${states.length} with this summary:\n${summary}`,
    );
  const missedCount = listMissedHunks(hunks, review.calls).length;
  if (missedCount > 0) throw new Error(`Reviewer prompts lack ${missedCount} hunks of ${change.name}`);
  return { ...review, durationSeconds: (review.reviewedAt - review.deliveredAt) / 1000 };
}
