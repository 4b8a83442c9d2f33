import {
  CircleX,
  GitCommitHorizontal,
  Lightbulb,
  LoaderCircle,
  MessageSquare,
  Reply,
  ScanSearch,
} from "lucide-react";
import type { ReactNode } from "react";
import { GitHubLink, InlineCodeText, toSentenceCase } from "#/components/pull/labels.tsx";
import { Prose } from "#/components/pull/prose.tsx";
import { isActive } from "#/components/pull/selectors.ts";
import { Actor, Step, Steps } from "#/components/pull/steps.tsx";
import { UnsentBadge } from "#/components/pull/timeline/writes.tsx";
import { Badge } from "#/components/ui/badge.tsx";
import { Card } from "#/components/ui/card.tsx";
import { Disclosure } from "#/components/ui/disclosure.tsx";
import { formatPlural } from "#/components/ui/format.ts";
import { Markdown } from "#/components/ui/markdown.tsx";
import { CodeBlock, Sha } from "#/components/ui/text.tsx";
import { describeLocation } from "#/lib/domain/findings/finding.ts";
import type { PullResponse } from "#/lib/server/api/routers/pulls/views/pull.ts";
import type {
  RespondCommentResponse,
  RespondResultResponse,
} from "#/lib/server/api/routers/pulls/views/response.ts";
import { Patch } from "./patch.tsx";

type Props = {
  pull: PullResponse;
  response: RespondResultResponse;
  comment: RespondCommentResponse;
  isPatchInitiallyOpen: boolean;
};
type Assessment = NonNullable<NonNullable<RespondCommentResponse["answer"]>["appraisal"]>;

const COMMENT_KIND_LABELS = {
  comment: "commented",
  order: "asked for a fix",
  ci: "failed on Tribunal's commit",
};

/** Renders the feedback comment `props.comment` with its assessment, reply and commit. */
export function CommentResponse(props: Props): ReactNode {
  const { pull, response, comment } = props;
  const { kind, author, body, url, location, answer, postedReply } = comment;
  const isInProgress = pull.iterations.some(
    (iteration) => iteration.number === response.iteration && isActive(iteration),
  );
  return (
    <Card className="p-3 sm:p-4">
      <Steps label={`Response to ${author}`}>
        <Step
          icon={MessageSquare}
          heading={
            <>
              <Actor>{kind === "ci" ? "CI" : author}</Actor> {COMMENT_KIND_LABELS[kind]}{" "}
              {location && <span className="font-mono text-xs">{describeLocation(location)}</span>}
            </>
          }
          trailingContent={
            <>
              {answer?.action && (
                <Badge tone={answer.action === "FIX" ? "accent" : "neutral"}>
                  {toSentenceCase(answer.action)}
                </Badge>
              )}
              <GitHubLink url={url} targetLabel="the comment" />
            </>
          }
        >
          <Markdown className="max-w-4xl">{body}</Markdown>
        </Step>
        {!answer && (
          <Step
            icon={isInProgress ? LoaderCircle : CircleX}
            heading={
              isInProgress ? "Tribunal is working on it." : "The iteration ended before it was answered."
            }
          />
        )}
        {answer?.appraisal && (
          <Step
            icon={ScanSearch}
            heading={
              <>
                <Actor>Assessor</Actor> {describeAssessment(answer.appraisal)}
              </>
            }
          >
            <Prose className="max-w-4xl">{answer.appraisal.reasoning}</Prose>
            {answer.yielded && (
              <p className="text-muted">Tribunal had argued as often as it may, so it yielded.</p>
            )}
          </Step>
        )}
        {answer?.failure && (
          <Step icon={CircleX} tone="danger" heading={<Actor>Not done</Actor>}>
            <Prose>{answer.failure}</Prose>
          </Step>
        )}
        <CommitStep {...props} />
        {answer?.offeredDiff && !postedReply && (
          <Step icon={Lightbulb} heading="Tribunal cannot push to this branch, so it offers the change">
            <CodeBlock>{answer.offeredDiff}</CodeBlock>
          </Step>
        )}
        {postedReply && (
          <Step icon={Reply} heading={<Actor>Tribunal's reply</Actor>}>
            <Markdown className="max-w-4xl">{postedReply}</Markdown>
          </Step>
        )}
        {!postedReply && answer?.reply && answer.action !== "IGNORE" && (
          <Step icon={Reply} heading={<Actor>Draft reply</Actor>} trailingContent={<Badge>Not sent</Badge>}>
            <Prose className="max-w-4xl">{answer.reply}</Prose>
          </Step>
        )}
      </Steps>
    </Card>
  );
}

function CommitStep({
  pull,
  response: { iteration, commits, push: pushStatus },
  comment,
  isPatchInitiallyOpen,
}: Props): ReactNode {
  const commitIndex = comment.answer?.commitIndex ?? -1;
  const commit = commits[commitIndex];
  if (!commit) return null;
  const { message, paths, sha } = commit;
  return (
    <Step
      icon={GitCommitHorizontal}
      tone={sha ? "success" : "neutral"}
      heading={
        <>
          <Actor>
            <InlineCodeText>{message.split("\n")[0] ?? ""}</InlineCodeText>
          </Actor>{" "}
          {sha && <Sha sha={sha} />}
        </>
      }
      trailingContent={
        <>
          {pushStatus && <UnsentBadge status={pushStatus} />}
          {sha && <GitHubLink url={`${pull.url}/commits/${sha}`} targetLabel="the commit" />}
        </>
      }
    >
      <Card className="overflow-clip">
        <Disclosure
          summary={`Patch to ${formatPlural(paths.length, "file")}`}
          summaryClassName="px-3 py-1.5 text-muted"
          defaultOpen={isPatchInitiallyOpen}
        >
          <Patch pullId={pull.id} iteration={iteration} index={commitIndex} />
        </Disclosure>
      </Card>
    </Step>
  );
}

/** Describes an assessment, including the values that `selectResponseAction` used. */
function describeAssessment({
  kind,
  holds: isValid,
  gainPercent,
  benefit,
  effort,
  isProjectStandard,
  isTrivial,
}: Assessment): string {
  const validityClause = isValid ? "that holds" : "that does not hold";
  switch (kind) {
    case "security":
    case "correctness":
    case "bug":
      return `classified it as a ${kind} report ${validityClause}`;
    case "performance":
      return `classified it as a point on performance ${validityClause}, with an estimated gain of ${gainPercent}%`;
    case "best_practice":
      return `classified it as a best practice ${validityClause}, with benefit ${benefit} for effort ${effort}`;
    case "style":
      return `classified it as a point of style ${isProjectStandard ? "that the project sets" : isTrivial ? "that is trivial to follow" : "that the project does not set"}`;
    case "unclear":
    case "subjective":
      return `found it ${kind}`;
    case "design_dispute":
      return "classified it as a dispute of the agreed design";
    case "not_for_us":
      return "classified it as a conversation between users";
    case "other":
      return isValid ? "found that it asks for nothing" : "found it mistaken";
  }
}
