import type { ReactNode } from "react";
import { UserLabel } from "#/components/ui/avatar.tsx";
import { RowLink, RowMetadata } from "#/components/ui/list.tsx";
import { PullStateIcon, SeverityBadge } from "#/components/ui/review-badges.tsx";
import { RelativeTime } from "#/components/ui/time.tsx";
import { SEVERITIES } from "#/lib/domain/findings/severity.ts";
import type { ApiOutputs } from "#/lib/server/api/router.ts";

export type PullSummary = ApiOutputs["lists"]["pulls"]["items"][number];

/** The title and metadata of a pull request row. `children` are rendered below them. */
export function PullLine({ pull, children }: { pull: PullSummary; children?: ReactNode }): ReactNode {
  const { id, number, title, repository, author, updatedAt } = pull;
  return (
    <div className="flex min-w-0 flex-1 basis-72 gap-3">
      <PullStateIcon state={pull.state} isDraft={pull.isDraft} className="mt-0.5" />
      <div className="min-w-0 flex-1 space-y-0.5">
        <RowLink
          href={`/pulls/${id}`}
          title={title ?? undefined}
          className="wrap-anywhere line-clamp-2 sm:line-clamp-1"
        >
          {title ?? `Pull request #${number}`}
        </RowLink>
        <RowMetadata>
          <span className="wrap-anywhere">
            {repository.owner}/{repository.name} #{number}
          </span>
          {author && <UserLabel login={author} />}
          <RelativeTime date={updatedAt} />
          {pull.overriddenBy && <span className="wrap-anywhere">Overridden by {pull.overriddenBy}</span>}
        </RowMetadata>
        {children}
      </div>
    </div>
  );
}

export function UnfixedBadges({ pull: { unfixed: unfixedCounts } }: { pull: PullSummary }): ReactNode {
  return SEVERITIES.filter((severity) => unfixedCounts[severity] > 0).map((severity) => (
    <SeverityBadge key={severity} severity={severity} count={unfixedCounts[severity]} />
  ));
}
