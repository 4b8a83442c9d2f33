import { Check, Cog, Gavel, History, PenLine, ScanSearch, Swords, User } from "lucide-react";
import type { ReactNode } from "react";
import { InlineCodeText } from "#/components/pull/labels.tsx";
import { Prose, WriterProse } from "#/components/pull/prose.tsx";
import { Actor, Step, Steps } from "#/components/pull/steps.tsx";
import { FindingLink } from "#/components/pull/url-state.tsx";
import { Markdown } from "#/components/ui/markdown.tsx";
import { CodeBlock } from "#/components/ui/text.tsx";
import { RelativeTime } from "#/components/ui/time.tsx";
import { describeLocation } from "#/lib/domain/findings/finding.ts";
import { formatRoleName } from "#/lib/domain/findings/role-labels.ts";
import { describeGuidelineReference } from "#/lib/domain/report/finding-text.ts";
import type { FindingResponse } from "#/lib/server/api/routers/pulls/views/finding.ts";
import { describeEvent } from "./status.tsx";

type FindingContent = Pick<
  FindingResponse,
  "title" | "claim" | "evidence" | "assumptions" | "fix" | "suggestion" | "basis"
>;

/** Renders the claims, critique, ruling and events of `finding`, in chronological order. */
export function FindingHistory({ finding }: { finding: FindingResponse }): ReactNode {
  const {
    sources,
    critique,
    ruling,
    remarks,
    mergedInto: mergedIntoNumber,
    history,
    contested: contestReason,
  } = finding;
  const isReworded = !sources.some(({ claim, fix }) => claim === finding.claim && fix === finding.fix);
  return (
    <Steps label="Finding history">
      {sources.map((source) => (
        <Step
          key={`${source.raisedBy} ${describeLocation(source.location)} ${source.title}`}
          icon={ScanSearch}
          heading={
            <>
              <Actor>{formatRoleName(source.raisedBy)}</Actor> raised it as {source.severity} at{" "}
              <span className="font-mono text-xs">{describeLocation(source.location)}</span>
            </>
          }
        >
          <Claim findingContent={source} cardTitle={finding.title} />
        </Step>
      ))}
      {critique && (
        <Step
          icon={Swords}
          heading={
            <>
              <Actor>Critic</Actor> {critique.opinion} it
              {critique.opinion === "downgraded" && ` to ${critique.severity}`}
            </>
          }
        >
          <Prose>{critique.reason}</Prose>
        </Step>
      )}
      {ruling && <Ruling ruling={ruling} />}
      {isReworded && (
        <Step
          icon={PenLine}
          heading={
            <>
              <Actor>{finding.isEdited ? "A writer" : "The panel"}</Actor> reworded it
            </>
          }
        >
          <Claim findingContent={finding} cardTitle={finding.title} />
        </Step>
      )}
      {(remarks.length > 0 || mergedIntoNumber) && (
        <Step
          icon={Cog}
          heading={
            <>
              <Actor>Tribunal's rules</Actor> had the last word
            </>
          }
        >
          {remarks.map((remark) => (
            <Markdown key={remark}>{remark}</Markdown>
          ))}
          {mergedIntoNumber && (
            <p>
              It is the same problem as <FindingLink findingNumber={mergedIntoNumber} />, and is followed
              there.
            </p>
          )}
        </Step>
      )}
      {history.map((event) => (
        <Step
          key={event.id}
          icon={event.byPerson ? User : event.kind === "fixed" ? Check : History}
          tone={event.kind === "fixed" ? "success" : "neutral"}
          heading={
            <>
              <Actor>{event.byPerson ? event.actor : `Iteration ${event.iteration}`}</Actor>{" "}
              {describeEvent(event)}
            </>
          }
          trailingContent={<RelativeTime date={event.at} />}
        >
          {event.byPerson ? <WriterProse>{event.text}</WriterProse> : <Prose>{event.text}</Prose>}
        </Step>
      ))}
      {contestReason && (
        <Step icon={User} tone="warning" heading={`A writer must decide: ${contestReason}.`} />
      )}
    </Steps>
  );
}

function Claim({
  findingContent,
  cardTitle,
}: {
  findingContent: FindingContent;
  cardTitle: string;
}): ReactNode {
  const { title, claim, evidence, assumptions, fix, suggestion, basis } = findingContent;
  const contentByLabel = {
    Why: evidence && <Prose>{evidence}</Prose>,
    Assuming: assumptions && <Prose>{assumptions}</Prose>,
    Source: basis && <Markdown>{describeGuidelineReference(basis)}</Markdown>,
    Fix: fix && <Prose>{fix}</Prose>,
    Suggested: suggestion && <CodeBlock>{suggestion}</CodeBlock>,
  };
  return (
    <div className="max-w-4xl space-y-1.5">
      {title !== cardTitle && (
        <p className="wrap-anywhere font-medium">
          <InlineCodeText>{title}</InlineCodeText>
        </p>
      )}
      <Prose>{claim}</Prose>
      <dl className="space-y-1.5">
        {Object.entries(contentByLabel)
          .filter(([, content]) => content)
          .map(([label, content]) => (
            <div key={label} className="grid items-baseline gap-x-3 sm:grid-cols-[4.5rem_1fr]">
              <dt className="text-muted text-xs">{label}</dt>
              <dd className="min-w-0">{content}</dd>
            </div>
          ))}
      </dl>
    </div>
  );
}

function Ruling({ ruling }: { ruling: NonNullable<FindingResponse["ruling"]> }): ReactNode {
  const { outcome, severity, reason, citations, verified: isVerified } = ruling;
  const outcomeLabel = {
    keep: `kept it as ${severity}`,
    drop: "dropped it",
    note: "made it a follow-up note",
  }[outcome];
  return (
    <Step
      icon={Gavel}
      heading={
        <>
          <Actor>Judge</Actor> {outcomeLabel}
        </>
      }
    >
      <Prose>{reason}</Prose>
      {citations.map(({ path, side, line, quote }) => (
        <figure
          key={`${path} ${side} ${line} ${quote}`}
          className="max-w-4xl rounded-md border bg-subtle px-3 py-2 font-mono text-xs/5"
        >
          <figcaption className="wrap-anywhere text-muted">
            {describeLocation({ path, side, start: line, end: line })}
          </figcaption>
          <blockquote className="wrap-anywhere whitespace-pre-wrap">{quote}</blockquote>
        </figure>
      ))}
      <p className={isVerified ? "text-muted text-xs" : "text-warning text-xs"}>
        {isVerified
          ? "Tribunal checked that what is quoted is in the repository."
          : "Tribunal could not match this ruling to the repository, so it has no effect."}
      </p>
    </Step>
  );
}
