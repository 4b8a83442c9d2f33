import clsx from "clsx";
import {
  Check,
  CircleDashed,
  FileDiff,
  GitMerge,
  GitPullRequest,
  GitPullRequestClosed,
  GitPullRequestDraft,
  type LucideIcon,
  MessageSquare,
} from "lucide-react";
import type { ReactNode } from "react";
import { type Decision, isNotReviewed, type Verdict } from "#/lib/domain/findings/decision.ts";
import type { Severity } from "#/lib/domain/findings/severity.ts";
import { Badge } from "./badge.tsx";
import { TEXT_CLASS_BY_TONE, type Tone } from "./tone.ts";

type BadgeDisplay = { label: string; tone: Tone; Icon: LucideIcon };

const SEVERITY_TONES: Record<Severity, Tone> = { P0: "danger", P1: "warning", P2: "neutral" };

export const DECISION_DISPLAYS: Record<Decision, BadgeDisplay> = {
  APPROVE: { label: "Approve", tone: "success", Icon: Check },
  COMMENT: { label: "Comment", tone: "neutral", Icon: MessageSquare },
  REQUEST_CHANGES: { label: "Request changes", tone: "danger", Icon: FileDiff },
};

export const NOT_REVIEWED_DISPLAY: BadgeDisplay = {
  label: "Not reviewed",
  tone: "neutral",
  Icon: CircleDashed,
};

const PULL_STATE_DISPLAYS = {
  open: { label: "Open", tone: "success", Icon: GitPullRequest },
  draft: { label: "Draft", tone: "neutral", Icon: GitPullRequestDraft },
  merged: { label: "Merged", tone: "merged", Icon: GitMerge },
  closed: { label: "Closed", tone: "neutral", Icon: GitPullRequestClosed },
} satisfies Record<string, BadgeDisplay>;

type PullState = { state: "open" | "closed" | "merged"; isDraft?: boolean | null };

const getPullStateDisplay = ({ state, isDraft }: PullState): BadgeDisplay =>
  PULL_STATE_DISPLAYS[state === "open" && isDraft ? "draft" : state];

export function SeverityBadge({ severity, count }: { severity: Severity; count?: number }): ReactNode {
  return (
    <Badge tone={SEVERITY_TONES[severity]}>{count === undefined ? severity : `${count} ${severity}`}</Badge>
  );
}

/** Pass `verdict` only with a decision that no override has replaced. */
export function DecisionBadge({
  decision,
  verdict = null,
}: {
  decision: Decision;
  verdict?: Verdict | null;
}): ReactNode {
  return (
    <IconBadge
      {...(isNotReviewed({ verdict, decision }) ? NOT_REVIEWED_DISPLAY : DECISION_DISPLAYS[decision])}
    />
  );
}

export function PullStateBadge(pull: PullState): ReactNode {
  return <IconBadge {...getPullStateDisplay(pull)} />;
}

export function PullStateIcon({ className, ...pull }: PullState & { className?: string }): ReactNode {
  const { label, tone, Icon } = getPullStateDisplay(pull);
  return <Icon role="img" aria-label={label} className={clsx(TEXT_CLASS_BY_TONE[tone], className)} />;
}

function IconBadge({ label, tone, Icon }: BadgeDisplay): ReactNode {
  return (
    <Badge tone={tone}>
      <Icon />
      {label}
    </Badge>
  );
}
