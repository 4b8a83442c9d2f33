import { createHmac, timingSafeEqual } from "node:crypto";
import { brotliCompressSync, brotliDecompressSync } from "node:zlib";
import { addMarker, hasMarker, SUMMARY_KEY, stripMarker } from "#/lib/domain/pull/markers.ts";
import type { PullComment, PullSnapshot } from "#/lib/domain/pull/snapshot.ts";
import { parseInlineFinding } from "#/lib/domain/restore/parse-posts.ts";
import { type ActionState, EMPTY_STATE } from "./state.ts";

/** The App that `GITHUB_TOKEN` authenticates as. */
export const BOT_SLUG = "github-actions";
export const MARKER_NONCE = "action";
export const REVIEW_KEY = "review";

const STATE_PATTERN = /^<!-- state:v1 ([0-9a-f]{64}) ([A-Za-z0-9+/=]+) -->/;
const MAX_ENCODED_LENGTH = 30_000;
const MAX_DECODED_BYTES = 16 * 2 ** 20;
/**
 * The truncation lengths, applied in order until the state fits in `MAX_ENCODED_LENGTH`. Titles and locations are
 * never truncated.
 */
const TEXT_LENGTH_LIMITS = [Infinity, 400, 100, 0];
const TRUNCATABLE_KEYS = ["claim", "evidence", "assumptions", "fix", "text"];

/** The key depends on `pullId`, so a state copied from another pull request is invalid. */
export function deriveSigningKey(secret: string, pullId: number): string {
  return computeHmac(secret, `tribunal action state ${pullId}`);
}

/** Returns the start of a post's body. `markerKey` is `SUMMARY_KEY` or `REVIEW_KEY`. */
export function renderStateMarker(markerKey: string, state: ActionState, signingKey: string): string {
  for (const maxLength of TEXT_LENGTH_LIMITS) {
    const encodedState = encodeState(state, maxLength);
    if (encodedState.length > MAX_ENCODED_LENGTH) continue;
    const signature = computeHmac(signingKey, encodedState);
    return addMarker(MARKER_NONCE, markerKey, `<!-- state:v1 ${signature} ${encodedState} -->\n\n`);
  }
  throw new RangeError(
    `The state of ${state.findings.length} findings exceeds ${MAX_ENCODED_LENGTH} characters when encoded`,
  );
}

/**
 * Returns the newest state signed with `signingKey` in the bot's posts that no user has edited. The signature is
 * required because every workflow posts as that bot. Each review also contains the state, so a missing summary causes
 * no duplicate.
 */
export function readState(
  { comments, reviews, threads }: Pick<PullSnapshot, "comments" | "reviews" | "threads">,
  signingKey: string,
): ActionState {
  const posts = [
    ...reviews.filter((review) => hasMarker(review, MARKER_NONCE, REVIEW_KEY) && !review.isEditedByOtherUser),
    ...comments.filter((comment) => isSummaryComment(comment) && comment.author.login === `${BOT_SLUG}[bot]`),
  ];
  const states = posts.flatMap(({ body }) => decodeState(body, signingKey) ?? []);
  const newestState = states.toSorted((a, b) => a.iterations.length - b.iterations.length).at(-1);
  if (newestState) return newestState;
  // After a change of `signingKey`, a new finding must not get the number of an existing thread.
  const threadFindingNumbers = threads.map(({ comments: [comment] }) =>
    comment?.isAuthoredByApp ? (parseInlineFinding(comment.body)?.number ?? 0) : 0,
  );
  return { ...EMPTY_STATE, nextNumber: Math.max(0, ...threadFindingNumbers) + 1 };
}

export function isSummaryComment(comment: PullComment): boolean {
  return hasMarker(comment, MARKER_NONCE, SUMMARY_KEY);
}

function computeHmac(key: string, message: string): string {
  return createHmac("sha256", key).update(message).digest("hex");
}

function encodeState(state: ActionState, maxLength: number): string {
  function truncateValue(this: object, key: string, value: unknown): unknown {
    if (maxLength === Infinity) return value;
    if (key === "suggestion") return null;
    if (key === "walkthroughs" || key === "positives") return [];
    // A tool's raw finding, which has no `number`, is deduplicated by its `evidence`.
    const isDedupeKey = key === "evidence" && !("number" in this);
    return typeof value === "string" && TRUNCATABLE_KEYS.includes(key) && !isDedupeKey
      ? value.slice(0, maxLength).toWellFormed()
      : value;
  }
  return brotliCompressSync(JSON.stringify(state, truncateValue)).toString("base64");
}

function decodeState(body: string, signingKey: string): ActionState | null {
  const [, signature, encodedState = ""] = STATE_PATTERN.exec(stripMarker(body)) ?? [];
  if (
    !signature ||
    !timingSafeEqual(Buffer.from(signature), Buffer.from(computeHmac(signingKey, encodedState)))
  )
    return null;
  try {
    const compressedState = Buffer.from(encodedState, "base64");
    return JSON.parse(
      brotliDecompressSync(compressedState, { maxOutputLength: MAX_DECODED_BYTES }).toString(),
    );
  } catch {
    return null;
  }
}
