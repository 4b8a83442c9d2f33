import type { ReactNode } from "react";
import { HoldActions } from "#/components/actions/hold-actions.tsx";
import { PullLine, type PullSummary, UnfixedBadges } from "#/components/lists/pull-line.tsx";
import { StatusExplanation, StatusLabel } from "#/components/lists/pull-status.tsx";
import { useCanWrite } from "#/components/lists/use-can-write.ts";
import { List, ListRow } from "#/components/ui/list.tsx";
import { Section } from "#/components/ui/page.tsx";
import { CountBadge } from "#/components/ui/tabs.tsx";
import { isReviewStopped } from "#/lib/domain/pull/status-codes.ts";

type Hold = PullSummary["holds"][number];

export function InboxGroups({ pulls }: { pulls: PullSummary[] }): ReactNode {
  const renderHeldRows = (holdKind: Hold["of"]): ReactNode[] =>
    pulls.flatMap((pull) =>
      pull.holds
        .filter(({ of: kind }) => kind === holdKind)
        .map((hold) => <HeldRow key={hold.id} pull={pull} hold={hold} />),
    );
  const escalatedPulls = pulls.filter(
    ({ attention, status }) => attention.length > 0 || isReviewStopped(status),
  );
  return (
    <>
      <InboxGroup title="Reviews pending approval" rows={renderHeldRows("review")} />
      <InboxGroup title="Fixes pending approval" rows={renderHeldRows("fixes")} />
      <InboxGroup
        title="Needs attention"
        rows={escalatedPulls.map((pull) => <EscalatedRow key={pull.id} pull={pull} />)}
      />
    </>
  );
}

function InboxGroup({ title, rows }: { title: string; rows: ReactNode[] }): ReactNode {
  if (rows.length === 0) return null;
  return (
    <Section
      title={
        <>
          {title} <CountBadge>{rows.length}</CountBadge>
        </>
      }
    >
      <List aria-label={title}>{rows}</List>
    </Section>
  );
}

function HeldRow({ pull, hold }: { pull: PullSummary; hold: Hold }): ReactNode {
  const canWrite = useCanWrite(pull.repository);
  return (
    <ListRow className="flex-wrap py-3">
      <PullLine pull={pull}>
        <div className="flex flex-wrap items-center gap-1 pt-1">
          <span className="pr-1">{hold.description}</span>
          {hold.of === "review" && <UnfixedBadges pull={pull} />}
        </div>
      </PullLine>
      <div className="flex gap-1.5 pl-7">
        {canWrite ? (
          <HoldActions
            pullId={pull.id}
            holdId={hold.id}
            holdKind={hold.of}
            pullLabel={`${pull.repository.name} #${pull.number}`}
          />
        ) : (
          <span className="text-muted text-xs">Requires write access</span>
        )}
      </div>
    </ListRow>
  );
}

function EscalatedRow({ pull }: { pull: PullSummary }): ReactNode {
  return (
    <ListRow className="py-3">
      <PullLine pull={pull}>
        <div className="space-y-1 pt-1">
          <StatusLabel status={pull.status} />
          <StatusExplanation status={pull.status} />
        </div>
      </PullLine>
    </ListRow>
  );
}
