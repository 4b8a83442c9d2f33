import { CircleAlert, CirclePause, CircleSlash, Clock, Hourglass, TriangleAlert } from "lucide-react";
import type { ComponentType, ReactNode } from "react";
import { Markdown } from "#/components/ui/markdown.tsx";
import { DECISION_DISPLAYS, NOT_REVIEWED_DISPLAY } from "#/components/ui/review-badges.tsx";
import { Spinner } from "#/components/ui/spinner.tsx";
import { TEXT_CLASS_BY_TONE, type Tone } from "#/components/ui/tone.ts";
import type { PullStatus, StatusCode } from "#/lib/domain/pull/status-codes.ts";

type StatusStyle = { tone: Tone; Icon: ComponentType<{ className?: string }> };

export const STATUS_STYLES: Record<StatusCode, StatusStyle> = {
  not_reviewed: NOT_REVIEWED_DISPLAY,
  queued: { tone: "neutral", Icon: Clock },
  reviewing: { tone: "accent", Icon: Spinner },
  responding: { tone: "accent", Icon: Spinner },
  waiting_for_quota: { tone: "warning", Icon: Hourglass },
  retrying: { tone: "warning", Icon: Clock },
  spending_limit: { tone: "warning", Icon: TriangleAlert },
  incomplete: { tone: "warning", Icon: TriangleAlert },
  pending_approval: { tone: "warning", Icon: CirclePause },
  review_rejected: { tone: "warning", Icon: CircleSlash },
  needs_attention: { tone: "warning", Icon: CircleAlert },
  paused: { tone: "neutral", Icon: CirclePause },
  approved: DECISION_DISPLAYS.APPROVE,
  commented: DECISION_DISPLAYS.COMMENT,
  changes_requested: DECISION_DISPLAYS.REQUEST_CHANGES,
};

export function StatusLabel({ status: { code, label } }: { status: PullStatus }): ReactNode {
  const { tone, Icon } = STATUS_STYLES[code];
  return (
    <span className="flex items-center gap-1.5 text-muted text-xs sm:w-40">
      <Icon className={`size-3.5 ${TEXT_CLASS_BY_TONE[tone]}`} />
      {label}
    </span>
  );
}

/** The causes of `status`, and the next step. */
export function StatusExplanation({ status: { causes, nextStep } }: { status: PullStatus }): ReactNode {
  return (
    <div className="wrap-anywhere space-y-0.5 empty:hidden [&_a]:relative">
      {causes.map((cause) => (
        <Markdown key={cause}>{cause}</Markdown>
      ))}
      {nextStep && <Markdown className="text-muted">{`Next step: ${nextStep}`}</Markdown>}
    </div>
  );
}
