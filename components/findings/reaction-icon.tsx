import { ThumbsDown, ThumbsUp } from "lucide-react";
import type { ReactNode } from "react";
import type { Reaction } from "#/lib/domain/findings/reactions.ts";
import { REACTION_LABELS } from "./outcomes.ts";

const ICON_BY_REACTION = { thumbsUp: ThumbsUp, thumbsDown: ThumbsDown };

export function ReactionIcon({ reaction }: { reaction: Reaction }): ReactNode {
  const Icon = ICON_BY_REACTION[reaction];
  return (
    <Icon
      role="img"
      aria-label={REACTION_LABELS[reaction]}
      className="inline size-[1.1em]! align-[-0.15em]"
    />
  );
}
