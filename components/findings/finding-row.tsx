import type { ReactNode } from "react";
import { formatStatus } from "#/components/pull/findings/status.tsx";
import { InlineCodeText, toSentenceCase } from "#/components/pull/labels.tsx";
import { UserLabel } from "#/components/ui/avatar.tsx";
import { Badge } from "#/components/ui/badge.tsx";
import { ListRow, RowLink, RowMetadata } from "#/components/ui/list.tsx";
import { SeverityBadge } from "#/components/ui/review-badges.tsx";
import { RelativeTime } from "#/components/ui/time.tsx";
import { describeLocation, formatFindingId, UNFIXED_STATUSES } from "#/lib/domain/findings/finding.ts";
import { listReactions } from "#/lib/domain/findings/reactions.ts";
import { formatRoleName } from "#/lib/domain/findings/role-labels.ts";
import { getBasisId } from "#/lib/domain/rules/basis.ts";
import type { FindingSummary } from "#/lib/server/api/routers/findings/view.ts";
import { OUTCOME_DISPLAYS } from "./outcomes.ts";
import { ReactionIcon } from "./reaction-icon.tsx";

export function FindingRow({ finding }: { finding: FindingSummary }): ReactNode {
  const { number, status, outcome, reactions, repository, pull } = finding;
  const outcomeDisplay = outcome && OUTCOME_DISPLAYS[outcome];
  return (
    <ListRow className="flex-wrap gap-y-1.5">
      <div className="flex min-w-0 flex-1 basis-72 gap-3">
        <SeverityBadge severity={finding.severity} />
        <div className="min-w-0 flex-1 space-y-0.5">
          <RowLink
            href={`/pulls/${pull.id}#${formatFindingId(number)}`}
            className="wrap-anywhere line-clamp-2"
          >
            <InlineCodeText>{finding.title}</InlineCodeText>
          </RowLink>
          <RowMetadata>
            <span className="wrap-anywhere">
              {repository.owner}/{repository.name} #{pull.number}
            </span>
            <span className="wrap-anywhere font-mono">{describeLocation(finding.location)}</span>
            <span>
              {toSentenceCase(finding.category)} · {finding.reviewers.map(formatRoleName).join(", ")}
            </span>
            {finding.basis && <span className="wrap-anywhere">Rests on {getBasisId(finding.basis)}</span>}
            {pull.author && <UserLabel login={pull.author} />}
            <RelativeTime date={finding.raisedAt} />
          </RowMetadata>
        </div>
      </div>
      <div className="flex items-center gap-3 text-muted text-xs max-sm:w-full max-sm:flex-row-reverse max-sm:justify-end max-sm:pl-10">
        {listReactions(reactions).map((reaction) => (
          <span key={reaction}>
            <ReactionIcon reaction={reaction} /> {reactions[reaction]}
          </span>
        ))}
        {finding.isWithheld && <span>Not posted</span>}
        {status === "deferred" && formatStatus(status)}
        <Badge tone={outcomeDisplay?.tone}>
          {UNFIXED_STATUSES.includes(status) ? outcomeDisplay?.label : formatStatus(status)}
        </Badge>
      </div>
    </ListRow>
  );
}
