import type { Tone } from "#/components/ui/tone.ts";
import type { FindingOutcome } from "#/lib/domain/findings/outcome.ts";
import type { Reaction } from "#/lib/domain/findings/reactions.ts";

export const OUTCOME_DISPLAYS: Record<FindingOutcome, { label: string; tone: Tone; color: string }> = {
  fixed: { label: "Fixed", tone: "success", color: "var(--color-success)" },
  overruled: { label: "Overruled", tone: "neutral", color: "var(--color-warning)" },
  stillOpen: { label: "Still open", tone: "accent", color: "var(--color-accent)" },
  mergedUnfixed: { label: "Merged unfixed", tone: "danger", color: "var(--color-danger)" },
  closedUnfixed: { label: "Closed unfixed", tone: "neutral", color: "var(--color-border-strong)" },
  dropped: { label: "Dropped", tone: "neutral", color: "var(--color-faint)" },
};

export const REACTION_LABELS: Record<Reaction, string> = { thumbsUp: "Thumbs up", thumbsDown: "Thumbs down" };
