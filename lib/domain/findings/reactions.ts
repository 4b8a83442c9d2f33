export const REACTIONS = ["thumbsUp", "thumbsDown"] as const;
export type Reaction = (typeof REACTIONS)[number];

export type ReactionCounts = Record<Reaction, number>;

/** A finding's inline comment on GitHub. */
export type FindingComment = ReactionCounts & { id: number };

/** Returns the reactions whose value in `counts` is greater than 0. */
export function listReactions(counts: ReactionCounts | null): Reaction[] {
  return REACTIONS.filter((reaction) => counts && counts[reaction] > 0);
}
