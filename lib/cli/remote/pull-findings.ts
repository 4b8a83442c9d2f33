import { setTimeout as sleep } from "node:timers/promises";
import { UsageError } from "#/lib/cli/exit.ts";
import { formatFindingId } from "#/lib/domain/findings/finding.ts";
import { sortBySeverity } from "#/lib/domain/findings/severity.ts";
import type { FindingSummary } from "#/lib/server/api/routers/findings/view.ts";
import type { ReviewStatusResponse } from "#/lib/server/api/routers/pulls/review-status.ts";
import type { InstanceClient } from "./instance-client.ts";
import { describeSelector, type PullSelector } from "./pull-selector.ts";

export type PullFindings = { pull: ReviewStatusResponse; findings: FindingSummary[] };

const CLOSED_STATUSES = "fixed,withdrawn,deferred,conceded,dismissed";
const POLL_INTERVAL_MS = 1_000;

export async function loadPullFindings(
  client: InstanceClient,
  selectors: PullSelector[],
  shouldIncludeClosed: boolean,
): Promise<PullFindings> {
  const pull = await findFirstPull(client, selectors);
  if (!pull)
    throw new UsageError(
      `The instance has no pull request for ${selectors.map(describeSelector).join(" or ")}, or TRIBUNAL_TOKEN cannot access it`,
    );
  const findings = await client.listFindings(
    pull.id,
    shouldIncludeClosed ? `open,${CLOSED_STATUSES}` : "open",
  );
  return { pull, findings: sortBySeverity(findings.toSorted((a, b) => a.number - b.number)) };
}

/**
 * Polls until the review of `commit` has settled, and resolves to false if `deadline`, in epoch milliseconds, passes
 * first. The instance may not have synced the pull request or `commit` when polling starts.
 */
export async function waitForReview(
  client: InstanceClient,
  selectors: PullSelector[],
  { commit, deadline, signal }: { commit: string | null; deadline: number; signal: AbortSignal },
): Promise<boolean> {
  for (; ; await sleep(POLL_INTERVAL_MS, undefined, { signal })) {
    const pull = await findFirstPull(client, selectors);
    if (pull && isReviewSettled(pull, commit)) return true;
    if (Date.now() >= deadline) return false;
  }
}

export function isReviewSettled(
  { head, isInProgress }: ReviewStatusResponse,
  commit: string | null,
): boolean {
  return !isInProgress && head !== null && head.startsWith(commit ?? "");
}

export async function findFirstPull(
  client: InstanceClient,
  selectors: PullSelector[],
): Promise<ReviewStatusResponse | null> {
  return (await Promise.all(selectors.map(client.findPull))).find(Boolean) ?? null;
}

/**
 * Converts `pull` and `findings` to JSON with public keys. The keys of a finding match those in the JSON output of
 * `tribunal review`.
 */
export function toPullFindingsJson({ pull, findings }: PullFindings): Record<string, unknown> {
  const { number, title, state, head, verdict, isInProgress, status } = pull;
  return {
    pull: { number, title, state, head },
    verdict,
    in_progress: isInProgress,
    status: { code: status.code, causes: status.causes, next_step: status.nextStep },
    findings: findings.map(toFindingJson),
  };
}

export function toFindingJson({ number, location, ...finding }: FindingSummary): Record<string, unknown> {
  const { status, severity, category, title, claim, evidence, assumptions, fix, suggestion } = finding;
  return {
    id: formatFindingId(number),
    status,
    severity,
    category,
    path: location.path,
    side: location.side,
    line: location.start || null,
    end_line: location.end || null,
    commit: finding.locatedAt,
    title,
    claim,
    evidence,
    assumptions,
    fix,
    rests_on: finding.basis ?? null,
    suggestion,
    url: finding.threadUrl ?? finding.pull.url,
  };
}
