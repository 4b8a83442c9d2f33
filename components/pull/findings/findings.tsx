import { ScanSearch } from "lucide-react";
import type { ReactNode } from "react";
import { findActiveIteration } from "#/components/pull/selectors.ts";
import { usePullUrlState } from "#/components/pull/url-state.tsx";
import { Notice } from "#/components/ui/notice.tsx";
import { Section } from "#/components/ui/page.tsx";
import { EmptyState } from "#/components/ui/states.tsx";
import { CountBadge } from "#/components/ui/tabs.tsx";
import { isNotReviewed } from "#/lib/domain/findings/decision.ts";
import { formatFindingId, isFindingStatus } from "#/lib/domain/findings/finding.ts";
import { sortBySeverity } from "#/lib/domain/findings/severity.ts";
import type { FindingResponse } from "#/lib/server/api/routers/pulls/views/finding.ts";
import type { PullResponse } from "#/lib/server/api/routers/pulls/views/pull.ts";
import { FindingCard } from "./finding-card.tsx";

const FINDING_GROUPS: {
  title: string;
  description?: string;
  matchesFinding(finding: FindingResponse): boolean;
}[] = [
  { title: "Open", matchesFinding: ({ status }) => status === "open" },
  { title: "Resolved", matchesFinding: ({ status }) => status !== "open" && isFindingStatus(status) },
  {
    title: "Not posted",
    description: "Raised, and then dropped, merged or only noted. None counts toward the decision.",
    matchesFinding: ({ status }) => !isFindingStatus(status),
  },
];

/** A group with more findings than this limit is initially collapsed. */
const MAX_INITIALLY_EXPANDED_FINDINGS = 3;

export function Findings({ pull }: { pull: PullResponse }): ReactNode {
  const { finding: selectedFindingNumber } = usePullUrlState();
  if (pull.findings.length === 0) {
    return (
      <EmptyState icon={ScanSearch} title={findActiveIteration(pull) ? "No findings yet" : "No findings"}>
        {getNoFindingsReason(pull)}
      </EmptyState>
    );
  }
  return (
    <div className="space-y-6">
      {selectedFindingNumber && pull.findings.every(({ number }) => number !== selectedFindingNumber) && (
        <Notice>This pull request has no finding {formatFindingId(selectedFindingNumber)}.</Notice>
      )}
      {FINDING_GROUPS.map(({ title, description, matchesFinding }) => {
        const findings = sortBySeverity(pull.findings.filter(matchesFinding));
        const heading = (
          <>
            {title} <CountBadge>{findings.length}</CountBadge>
          </>
        );
        return (
          findings.length > 0 && (
            <Section key={title} title={heading} description={description}>
              {findings.map((finding) => (
                <FindingCard
                  key={finding.number}
                  pull={pull}
                  finding={finding}
                  isSelected={finding.number === selectedFindingNumber}
                  defaultOpen={
                    finding.status === "open" && findings.length <= MAX_INITIALLY_EXPANDED_FINDINGS
                  }
                />
              ))}
            </Section>
          )
        );
      })}
    </div>
  );
}

function getNoFindingsReason(pull: PullResponse): string {
  if (findActiveIteration(pull) || pull.isConcluding)
    return "They appear here once the judge has ruled. The timeline shows each stage as it ends.";
  if (pull.verdict === "INCOMPLETE")
    return "The review did not finish, so there may be some. The timeline says why.";
  if (!pull.override && isNotReviewed(pull))
    return "No file of this change could be read. The diff tab says why.";
  return pull.verdict ? "The reviewers raised nothing." : "This pull request has no current review.";
}
