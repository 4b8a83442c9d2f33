import { GitCommitHorizontal } from "lucide-react";
import type { ReactNode } from "react";
import { InlineCodeText } from "#/components/pull/labels.tsx";
import { Prose } from "#/components/pull/prose.tsx";
import { Patch } from "#/components/pull/responses/patch.tsx";
import { Card } from "#/components/ui/card.tsx";
import { Disclosure } from "#/components/ui/disclosure.tsx";
import { formatPlural } from "#/components/ui/format.ts";
import { DecisionBadge, SeverityBadge } from "#/components/ui/review-badges.tsx";
import { Sha } from "#/components/ui/text.tsx";
import { formatFindingId } from "#/lib/domain/findings/finding.ts";
import type { ApiOutputs } from "#/lib/server/api/router.ts";

export type Hold = ApiOutputs["acts"]["holds"]["items"][number];

type Props = { pullId: number; hold: Hold };

export function HoldContent(props: Props): ReactNode {
  return props.hold.of === "fixes" ? <HeldFixes {...props} /> : <HeldReview {...props} />;
}

function HeldFixes({ pullId, hold: { iteration, changes } }: Props): ReactNode {
  const subjectByCommitIndex = new Map(changes.map(({ commit, subject }) => [commit, subject]));
  return [...subjectByCommitIndex].map(([index, subject]) => (
    <Card key={index} className="overflow-clip">
      <h3 className="wrap-anywhere flex gap-2 px-3 py-2 font-medium">
        <GitCommitHorizontal className="mt-0.5 text-muted" />
        <span className="min-w-0">
          <InlineCodeText>{subject}</InlineCodeText>
        </span>
      </h3>
      {iteration && <Patch pullId={pullId} iteration={iteration} index={index} />}
    </Card>
  ));
}

function HeldReview({ hold }: Props): ReactNode {
  return (
    <Card className="divide-y">
      <p className="flex flex-wrap items-center gap-2 px-3.5 py-2.5">
        {hold.decision && <DecisionBadge decision={hold.decision} />}
        at <Sha sha={hold.head} />
        <span className="text-muted">{formatPlural(hold.findings.length, "new finding")}</span>
      </p>
      {hold.findings.map((finding) => (
        <Disclosure
          key={finding.number}
          summaryClassName="px-3.5 py-2"
          summary={<FindingLine {...finding} />}
        >
          <div className="space-y-2 px-3.5 pb-3">
            <p className="wrap-anywhere font-mono text-muted text-xs">{finding.place}</p>
            <Prose>{finding.claim}</Prose>
            <Prose>{finding.fix}</Prose>
          </div>
        </Disclosure>
      ))}
    </Card>
  );
}

export function FindingLine({ number, severity, title, wasRejected }: Hold["findings"][number]): ReactNode {
  return (
    <>
      <SeverityBadge severity={severity} />
      <span className="shrink-0 font-mono text-muted text-xs">{formatFindingId(number)}</span>
      <span className="wrap-anywhere min-w-0">
        <InlineCodeText>{title}</InlineCodeText>
        {wasRejected && <span className="text-muted"> (rejected earlier)</span>}
      </span>
    </>
  );
}
