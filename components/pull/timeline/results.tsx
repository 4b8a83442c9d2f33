import type { ReactNode } from "react";
import { describeEvent, StatusBadge } from "#/components/pull/findings/status.tsx";
import { GitHubLink, InlineCodeText } from "#/components/pull/labels.tsx";
import { Prose } from "#/components/pull/prose.tsx";
import { Actor } from "#/components/pull/steps.tsx";
import { FindingLink, PullStateLink } from "#/components/pull/url-state.tsx";
import { Avatar } from "#/components/ui/avatar.tsx";
import { getButtonClass } from "#/components/ui/button.tsx";
import { formatPlural } from "#/components/ui/format.ts";
import { Markdown } from "#/components/ui/markdown.tsx";
import { SeverityBadge } from "#/components/ui/review-badges.tsx";
import { isFindingStatus } from "#/lib/domain/findings/finding.ts";
import { sortBySeverity } from "#/lib/domain/findings/severity.ts";
import type { FindingResponse } from "#/lib/server/api/routers/pulls/views/finding.ts";
import type { IterationResponse } from "#/lib/server/api/routers/pulls/views/iteration.ts";
import type { PullResponse } from "#/lib/server/api/routers/pulls/views/pull.ts";

type Props = { pull: PullResponse; iteration: IterationResponse };

const MAX_LISTED_FINDINGS = 8;

/** Summarizes the result of iteration `number`, such as "2 findings, 1 fixed". */
export function describeResult(
  { findings, responses }: PullResponse,
  { number, carriedOver: isCarriedOver }: IterationResponse,
): string {
  const raisedFindings = findings.filter(({ iteration }) => iteration === number);
  const events = findings.flatMap(({ history }) => history).filter(({ iteration }) => iteration === number);
  const response = responses.find(({ iteration }) => iteration === number);
  const countEntries: [number, string, string?][] = [
    [raisedFindings.filter(({ status }) => isFindingStatus(status)).length, "finding"],
    [raisedFindings.filter(({ status }) => !isFindingStatus(status)).length, "set aside", "set aside"],
    [events.filter(({ kind }) => kind === "fixed").length, "fixed", "fixed"],
    [response?.comments.length ?? 0, "comment"],
    [response?.commits.length ?? 0, "commit"],
  ];
  const countLabels = countEntries
    .filter(([count]) => count > 0)
    .map((countEntry) => formatPlural(...countEntry));
  return countLabels.join(", ") || (isCarriedOver ? "no new code to read" : "");
}

export function IterationMessages({ iteration: { messages } }: Pick<Props, "iteration">): ReactNode {
  return messages.map(({ key, author, body, finding: findingNumber, url, answer }) => (
    <div key={key} className="space-y-1 px-4 py-3">
      <div className="flex min-h-6 flex-wrap items-center gap-x-1.5 text-muted">
        <Avatar login={author} />
        <Actor>{author}</Actor> {!findingNumber ? "asked" : body ? "replied to" : "resolved the thread of"}
        {findingNumber && <FindingLink findingNumber={findingNumber} />}
        {url && <GitHubLink url={url} targetLabel="the comment" />}
      </div>
      {body && <Markdown className="max-w-4xl pl-6">{body}</Markdown>}
      {answer && <Prose className="ml-6 max-w-4xl border-accent border-l-2 pl-3">{answer}</Prose>}
    </div>
  ));
}

export function IterationResults({ pull, iteration: { number, kind } }: Props): ReactNode {
  if (kind === "respond") {
    return (
      <div className="px-4 py-2.5">
        <PullStateLink
          urlState={{ tab: "responses", iteration: number }}
          className={getButtonClass({ size: "sm" })}
        >
          Show the comments, replies and patches
        </PullStateLink>
      </div>
    );
  }
  const raisedFindings = sortBySeverity(
    pull.findings.filter(({ iteration }) => iteration === number),
  ).toSorted(
    // Findings that the judge kept sort first, so that `MAX_LISTED_FINDINGS` truncates the other findings first.
    (a, b) => Number(isFindingStatus(b.status)) - Number(isFindingStatus(a.status)),
  );
  const events = pull.findings.flatMap((finding) =>
    finding.history.filter(({ iteration }) => iteration === number).map((event) => ({ finding, event })),
  );
  if (raisedFindings.length + events.length === 0) return null;
  return (
    <ul aria-label="Findings" className="space-y-1.5 px-4 py-3">
      {events.map(({ finding, event }) => (
        <FindingRow key={`event ${event.id}`} finding={finding} eventText={event.text}>
          <span className="text-muted text-xs/5">The panel {describeEvent(event)}</span>
        </FindingRow>
      ))}
      {raisedFindings.slice(0, MAX_LISTED_FINDINGS).map((finding) => (
        <FindingRow key={finding.number} finding={finding}>
          <StatusBadge finding={finding} />
        </FindingRow>
      ))}
      {raisedFindings.length > MAX_LISTED_FINDINGS && (
        <li>
          <PullStateLink
            urlState={{ tab: "findings" }}
            className="text-muted underline underline-offset-2 hover:text-foreground"
          >
            {formatPlural(raisedFindings.length - MAX_LISTED_FINDINGS, "more finding")}
          </PullStateLink>
        </li>
      )}
    </ul>
  );
}

function FindingRow({
  finding,
  eventText = "",
  children,
}: {
  finding: FindingResponse;
  eventText?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <li className="flex flex-wrap items-start gap-x-2">
      <SeverityBadge severity={finding.severity} />
      <FindingLink findingNumber={finding.number} />
      <div className="wrap-anywhere min-w-0 flex-1 max-sm:order-last max-sm:basis-full">
        <InlineCodeText>{finding.title}</InlineCodeText>
        <Prose className="max-w-4xl text-muted">{eventText}</Prose>
      </div>
      {children}
    </li>
  );
}
