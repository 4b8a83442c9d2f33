import { useQuery } from "@tanstack/react-query";
import { BookOpen, FileDiff, SlidersHorizontal } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { useApi } from "#/components/data/client.tsx";
import { Prose } from "#/components/pull/prose.tsx";
import { PullStateLink } from "#/components/pull/url-state.tsx";
import { Button, getButtonClass } from "#/components/ui/button.tsx";
import { Dialog } from "#/components/ui/dialog.tsx";
import { Disclosure } from "#/components/ui/disclosure.tsx";
import { formatCount, formatPlural } from "#/components/ui/format.ts";
import { Section } from "#/components/ui/page.tsx";
import { QueryBoundary } from "#/components/ui/states.tsx";
import { formatRoleName } from "#/lib/domain/findings/role-labels.ts";
import {
  describeGuidanceReason,
  GUIDANCE_KIND_LABELS,
  type Guidance,
  groupGuidance,
} from "#/lib/domain/rules/guidance.ts";
import type { ApiOutputs } from "#/lib/server/api/router.ts";
import type { IterationResponse } from "#/lib/server/api/routers/pulls/views/iteration.ts";

type IterationDetail = ApiOutputs["pulls"]["iteration"];

const MAX_INITIALLY_EXPANDED_FILES = 12;

/** Renders the inputs of `iteration`, which are loaded on demand. */
export function IterationInputs({
  pullId,
  iteration,
}: {
  pullId: number;
  iteration: IterationResponse;
}): ReactNode {
  const { number, spending, status } = iteration;
  const { calls: callCount, inputTokens, cachedTokens, outputTokens } = spending;
  const renderWithDetail = (renderDetail: (detail: IterationDetail) => ReactNode): ReactNode => (
    <IterationDetailLoader pullId={pullId} iteration={number} renderDetail={renderDetail} />
  );
  const renderTrigger = (icon: ReactNode, label: string): ReactElement => (
    <Button variant="ghost" size="sm">
      {icon}
      {label}
    </Button>
  );
  return (
    <div className="flex flex-wrap items-center gap-x-1 rounded-b-lg bg-subtle px-1.5 py-1.5">
      <Dialog
        isWide
        title={`What iteration ${number} read`}
        trigger={renderTrigger(<BookOpen />, "What it read")}
      >
        {renderWithDetail((detail) => (
          <ReviewScopeDetails detail={detail} isComplete={status === "complete"} />
        ))}
      </Dialog>
      <Dialog
        isWide
        title={`The policy of iteration ${number}`}
        description="As it stood when the iteration was queued."
        trigger={renderTrigger(<SlidersHorizontal />, "Policy")}
      >
        {renderWithDetail(({ policy }) => (
          <KeyValueList
            pairs={Object.entries(policy)
              .map(([key, value]): KeyValuePair => [key, JSON.stringify(value)])
              .toSorted()}
          />
        ))}
      </Dialog>
      <PullStateLink
        urlState={{ tab: "changes", iteration: number }}
        className={getButtonClass({ variant: "ghost", size: "sm" })}
      >
        <FileDiff />
        Changes
      </PullStateLink>
      {inputTokens > 0 && (
        <span className="px-2.5 py-1 text-muted text-xs tabular-nums md:ml-auto">
          {formatPlural(callCount, "model call")} · {formatCount(inputTokens)} tokens in,{" "}
          {Math.round((100 * cachedTokens) / inputTokens)}% cached · {formatCount(outputTokens)} out
        </span>
      )}
    </div>
  );
}

type DetailProps = { pullId: number; iteration: number; renderDetail(detail: IterationDetail): ReactNode };

function IterationDetailLoader({ renderDetail, ...input }: DetailProps): ReactNode {
  return (
    <QueryBoundary query={useQuery(useApi().pulls.iteration.queryOptions({ input }))}>
      {renderDetail}
    </QueryBoundary>
  );
}

function ReviewScopeDetails({
  detail: { scope, handoffs },
  isComplete,
}: {
  detail: IterationDetail;
  isComplete: boolean;
}): ReactNode {
  if (!scope) return <p className="text-muted">No brief has been built for it, so it has read nothing.</p>;
  const {
    files,
    hunks: hunkCount,
    spec: specPath,
    tasks: tasksPath,
    guidelines: guidelinePaths,
    skills: skillPaths,
    lessons = [],
    guidance,
  } = scope;
  const reviewedFiles = files.filter((file) => file.read);
  const unreadFiles = files.filter((file) => !file.read);
  const documents = Object.entries({
    Spec: [specPath],
    Tasks: [tasksPath],
    // Release 0.1 stored no `guidance`.
    ...(!guidance && { Guideline: guidelinePaths, Skill: skillPaths }),
  }).flatMap(([kind, paths]) => paths.flatMap((path): KeyValuePair[] => (path ? [[path, kind]] : [])));
  return (
    <>
      <p className="text-muted">
        It was shown {formatPlural(hunkCount, "hunk")} that no complete review had read.
        {!isComplete && " It has not finished, so none of this counts as read."}
      </p>
      {unreadFiles.length > 0 && (
        <Section title="Not read">
          <KeyValueList
            pairs={unreadFiles.map(({ path, reason, reasonDetail }) => [
              path,
              [reason, reasonDetail].filter(Boolean).join(", "),
            ])}
          />
        </Section>
      )}
      {documents.length > 0 && (
        <Section title="Documents">
          <KeyValueList pairs={documents} />
        </Section>
      )}
      {guidance && <GuidanceSections guidance={guidance} />}
      {lessons.length > 0 && (
        <Section title="Lessons">
          {lessons.map(({ id, text }) => (
            <Prose key={id}>{text}</Prose>
          ))}
        </Section>
      )}
      {handoffs.length > 0 && (
        <Section title="Notes between reviewers">
          {handoffs.map(({ from: authorRole, note, held: isConfirmed, reason }) => (
            <div key={`${authorRole} ${note}`}>
              <Prose>{`${formatRoleName(authorRole)}: ${note}`}</Prose>
              <Prose className="text-muted">{`${isConfirmed ? "It held up." : "Nothing came of it."} ${reason}`}</Prose>
            </div>
          ))}
        </Section>
      )}
      <Disclosure
        summary={`${formatPlural(reviewedFiles.length, "file")} under review`}
        summaryClassName="mb-2 font-semibold"
        defaultOpen={reviewedFiles.length > 0 && reviewedFiles.length <= MAX_INITIALLY_EXPANDED_FILES}
      >
        <KeyValueList
          pairs={reviewedFiles.map(({ path, additions, deletions }) => [path, `+${additions} −${deletions}`])}
        />
      </Disclosure>
    </>
  );
}

function GuidanceSections({ guidance }: { guidance: Guidance[] }): ReactNode {
  const tickets = guidance.filter(({ kind }) => kind === "ticket");
  const {
    applied: appliedGuidance,
    omitted: omittedGuidance,
    unrelated: unrelatedGuidance,
  } = groupGuidance(guidance.filter(({ kind }) => kind !== "ticket"));
  const toKeyValuePair = (guidanceItem: Guidance): KeyValuePair => [
    guidanceItem.id,
    [GUIDANCE_KIND_LABELS[guidanceItem.kind], describeGuidanceReason(guidanceItem)]
      .filter(Boolean)
      .join(" · "),
  ];
  return (
    <>
      {tickets.length > 0 && (
        <Section title="Tickets">
          <KeyValueList
            pairs={tickets.map((ticket) => [
              ticket.id,
              [ticket.status === "applied" ? "Applied" : "Omitted", describeGuidanceReason(ticket)]
                .filter(Boolean)
                .join(" · "),
            ])}
          />
        </Section>
      )}
      {appliedGuidance.length > 0 && (
        <Section title="Rules applied">
          <KeyValueList pairs={appliedGuidance.map(toKeyValuePair)} />
        </Section>
      )}
      {omittedGuidance.length > 0 && (
        <Section title="Rules omitted">
          <KeyValueList pairs={omittedGuidance.map(toKeyValuePair)} />
        </Section>
      )}
      {unrelatedGuidance.length > 0 && (
        <Disclosure
          summary={`${formatPlural(unrelatedGuidance.length, "rule")} for other paths`}
          summaryClassName="mb-2 font-semibold"
        >
          <KeyValueList pairs={unrelatedGuidance.map(toKeyValuePair)} />
        </Disclosure>
      )}
    </>
  );
}

type KeyValuePair = [name: string, value: string];

function KeyValueList({ pairs }: { pairs: KeyValuePair[] }): ReactNode {
  return (
    <dl className="divide-y rounded-md border text-xs/5">
      {pairs.map(([name, value]) => (
        <div key={`${name} ${value}`} className="flex flex-wrap justify-between gap-x-6 px-3 py-1">
          <dt className="wrap-anywhere font-mono">{name}</dt>
          <dd className="wrap-anywhere text-muted tabular-nums">{value}</dd>
        </div>
      ))}
    </dl>
  );
}
