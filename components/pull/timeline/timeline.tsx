import { GitCommitHorizontal, ListChecks, Reply, Scale, User } from "lucide-react";
import type { ReactNode } from "react";
import { GitHubLink } from "#/components/pull/labels.tsx";
import { WriterProse } from "#/components/pull/prose.tsx";
import { Actor, Step, Steps } from "#/components/pull/steps.tsx";
import { pushUrlState, usePullUrlState } from "#/components/pull/url-state.tsx";
import { Markdown } from "#/components/ui/markdown.tsx";
import { EmptyState } from "#/components/ui/states.tsx";
import { Code, Sha } from "#/components/ui/text.tsx";
import { RelativeTime } from "#/components/ui/time.tsx";
import type { PullResponse } from "#/lib/server/api/routers/pulls/views/pull.ts";
import { buildTimelineEntries, type TimelineEntry } from "./entries.ts";
import { IterationCard } from "./iteration-card.tsx";
import { WritesStep } from "./writes.tsx";

/** The URL value when the user has collapsed every iteration. */
const NO_ITERATION = 0;

export function Timeline({ pull }: { pull: PullResponse }): ReactNode {
  const { iteration: selectedIteration } = usePullUrlState();
  const entries = buildTimelineEntries(pull);
  if (entries.length === 0) {
    return (
      <EmptyState icon={ListChecks} title="Nothing has happened yet">
        <Markdown>{pull.check?.summary ?? "Someone with write access can start a review."}</Markdown>
      </EmptyState>
    );
  }
  const expandedIteration = selectedIteration ?? pull.iterations.at(-1)?.number;
  return (
    <Steps label="Timeline">
      {entries.map((entry) => {
        if (entry.kind === "writes") return <WritesStep key={entry.key} writes={entry.writes} />;
        if (entry.kind === "head") return <HeadStep key={entry.key} entry={entry} pullUrl={pull.url} />;
        if (entry.kind === "act") return <ActionStep key={entry.key} entry={entry} />;
        const { number, kind } = entry.iteration;
        return (
          <Step key={entry.key} icon={kind === "review" ? Scale : Reply} isCard>
            <IterationCard
              pull={pull}
              iteration={entry.iteration}
              isOpen={number === expandedIteration}
              isSelected={number === selectedIteration}
              onOpenChange={(isOpen) => pushUrlState({ iteration: isOpen ? number : NO_ITERATION })}
            />
          </Step>
        );
      })}
    </Steps>
  );
}

function HeadStep({
  entry,
  pullUrl,
}: {
  entry: TimelineEntry & { kind: "head" };
  pullUrl: string;
}): ReactNode {
  const { head, baseRef, previousIteration, timestamp } = entry;
  const commit = (
    <Actor>
      <Sha sha={head} />
    </Actor>
  );
  return (
    <Step
      icon={GitCommitHorizontal}
      heading={
        <>
          {previousIteration && previousIteration.head !== head ? "The head moved to" : "The head is"}{" "}
          {commit}
          {previousIteration?.baseRef !== baseRef && (
            <>
              , against <Code>{baseRef}</Code>
            </>
          )}
        </>
      }
      trailingContent={
        <>
          <RelativeTime date={timestamp} />
          <GitHubLink url={`${pullUrl}/commits/${head}`} targetLabel="the commit" />
        </>
      }
    />
  );
}

function ActionStep({ entry: { act } }: { entry: TimelineEntry & { kind: "act" } }): ReactNode {
  return (
    <Step
      icon={User}
      tone="accent"
      heading={
        <>
          <Actor>{act.actor}</Actor> {act.summary}
        </>
      }
      trailingContent={
        <>
          <RelativeTime date={act.at} />
          {act.url && <GitHubLink url={act.url} targetLabel="the command" />}
        </>
      }
    >
      <WriterProse className="border-border-strong border-l-2 pl-3">{act.reason ?? ""}</WriterProse>
    </Step>
  );
}
