import { isDeepStrictEqual } from "node:util";
import type { HistoryChange } from "#/lib/domain/pull/history-change.ts";
import { hasMarker } from "#/lib/domain/pull/markers.ts";
import type { PullState } from "#/lib/domain/pull/pull-state.ts";
import type { PullSnapshot } from "#/lib/domain/pull/snapshot.ts";
import type { EffectRow, EffectStatus } from "#/lib/domain/records/effect.ts";
import { getRecordedPostIds } from "#/lib/domain/restore/unrecorded-posts.ts";
import { type DesiredWrite, findEffect } from "./desired-write.ts";
import { truncateWrite } from "./truncate.ts";

export const SENT_EFFECT_COLUMNS = {
  status: "sent",
  error: null,
  errorCode: null,
  attempts: 0,
  claimedAt: null,
} as const;

export type EffectUpsert = Pick<EffectRow, "key" | "write" | "reviewMetadata"> & {
  status: "held" | "pending";
  /** The status of the stored row with this `key`, if there is one. */
  expectedStatus?: EffectStatus;
  longTexts: ReturnType<typeof truncateWrite>["longTexts"];
};

/** `upserts` are in sending order. `staleIds` are the unsent effects that are no longer desired. */
export type EffectPlan = { upserts: EffectUpsert[]; staleIds: number[] };

/** Computes the difference between `desiredWrites` and the stored effects. */
export function planEffects(
  { history, pull, pageUrl }: PullState,
  desiredWrites: DesiredWrite[],
): EffectPlan {
  const upserts = desiredWrites.flatMap(
    ({ key, reviewMetadata = null, isHeld, isOverwritten, ...desiredWrite }): EffectUpsert[] => {
      const { write, longTexts } = truncateWrite(desiredWrite.write, pull.nonce, pageUrl);
      const storedEffect = findEffect(history, key);
      const isEditable = write.kind === "summary" || write.kind === "check";
      const isOutdated = isOverwritten || (isEditable && !isDeepStrictEqual(storedEffect?.write, write));
      if (storedEffect && ["sent", "refused", "rejected"].includes(storedEffect.status) && !isOutdated)
        return [];
      return [
        {
          key,
          write,
          reviewMetadata,
          longTexts,
          status: isHeld ? "held" : "pending",
          expectedStatus: storedEffect?.status,
        },
      ];
    },
  );
  const desiredKeys = new Set(desiredWrites.map(({ key }) => key));
  const staleIds = history.effects
    .filter(({ key, status }) => (status === "pending" || status === "held") && !desiredKeys.has(key))
    .map(({ id }) => id);
  return { upserts, staleIds };
}

/** Marks each effect that is present in `snapshot` as sent, to recover from a crash or a lost response. */
export function planDeliveredEffects({ history, snapshot, pull, now }: PullState): HistoryChange[] {
  // After a restore, an imported post can have the same key in its marker as a new effect.
  const recordedPostIds = getRecordedPostIds(history);
  return history.effects.flatMap((row): HistoryChange[] => {
    const githubId =
      row.status === "sent" ? undefined : findGitHubId(row, snapshot, pull.nonce, recordedPostIds);
    return githubId === undefined
      ? []
      : [
          {
            kind: "update-effects",
            ids: [row.id],
            columns: { ...SENT_EFFECT_COLUMNS, githubId, sentAt: now },
          },
        ];
  });
}

/**
 * Returns the GitHub id of `write`, null if it took effect and has no id, and undefined if it is absent from
 * `snapshot`.
 */
function findGitHubId(
  { key, write, status }: EffectRow,
  snapshot: PullSnapshot,
  nonce: string,
  recordedPostIds: Set<number | null>,
): number | null | undefined {
  const { reviews, comments, threads, ownCheck, head } = snapshot;
  switch (write.kind) {
    case "review":
      return reviews.find((review) => review.state !== "PENDING" && hasMarker(review, nonce, key))?.id;
    case "comment":
      return [...comments, ...threads.flatMap((thread) => thread.comments)].find(
        (comment) => !recordedPostIds.has(comment.id) && hasMarker(comment, nonce, key),
      )?.id;
    case "dismiss-review":
      return reviews.find(({ id, state }) => id === write.reviewId && state === "DISMISSED")?.id;
    case "move-branch":
      return snapshot.commits.some(({ sha }) => sha === write.sha) ? null : undefined;
    case "merge":
      return status === "pending" && snapshot.state === "merged" ? null : undefined;
    case "enqueue":
    case "dequeue":
      return status === "pending" && (snapshot.queueEntry !== null) === (write.kind === "enqueue")
        ? null
        : undefined;
    case "check": {
      const { conclusion, title, summary } = write;
      return write.head === head &&
        isDeepStrictEqual(ownCheck, { id: ownCheck?.id, conclusion, title, summary })
        ? ownCheck?.id
        : undefined;
    }
    default:
      // The other kinds are idempotent.
      return undefined;
  }
}
