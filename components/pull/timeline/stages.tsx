import clsx from "clsx";
import { ChevronDown } from "lucide-react";
import { type ReactNode, useState } from "react";
import { isActive } from "#/components/pull/selectors.ts";
import { IconButton } from "#/components/ui/button.tsx";
import { formatRoleName } from "#/lib/domain/findings/role-labels.ts";
import type { IterationResponse, StageResponse } from "#/lib/server/api/routers/pulls/views/iteration.ts";
import { describeCombinedReview, listResultLines, type RoleSummary, summarizeRoles } from "./roles.ts";
import { StageRow } from "./stage-row.tsx";
import { Transcript } from "./transcript.tsx";

type Props = { pullId: number; iteration: IterationResponse };

/** The maximum line count of a collapsed role. It is lower for a finished iteration, which lists its findings below. */
const MAX_VISIBLE_LINES = { active: 3, finished: 1 };

export function Stages({ pullId, iteration }: Props): ReactNode {
  const roleSummaries = summarizeRoles(iteration);
  if (roleSummaries.length === 0) return null;
  const combinedReviewNote = describeCombinedReview(iteration);
  return (
    <>
      {combinedReviewNote && <p className="px-4 pt-2.5 text-muted">{combinedReviewNote}</p>}
      <ul aria-label="Stages" className="py-1.5">
        {roleSummaries.map((summary) => (
          <RoleRow key={summary.role} pullId={pullId} iteration={iteration} summary={summary} />
        ))}
      </ul>
    </>
  );
}

/** Renders the role of `summary`. When collapsed it takes one row, regardless of the number of parts. */
function RoleRow({ pullId, iteration, summary }: Props & { summary: RoleSummary }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const { role, stages } = summary;
  const name = formatRoleName(role);
  const lines = listResultLines(summary);
  const [singleStage] = stages.length === 1 ? stages : [];
  const maxLineCount = isActive(iteration) ? MAX_VISIBLE_LINES.active : MAX_VISIBLE_LINES.finished;
  const visibleLines = !isOpen ? lines.slice(0, maxLineCount) : singleStage ? lines : [];
  const finishedStageCount = stages.filter(({ status }) => status === "done" || status === "skipped").length;
  const renderTranscript = (stage: StageResponse, label: string): ReactNode =>
    stage.status !== "skipped" && (
      <Transcript pullId={pullId} iteration={iteration.number} stage={stage} name={label} />
    );
  return (
    <li aria-label={name}>
      <StageRow
        iteration={iteration}
        summary={summary}
        name={name}
        progressLabel={stages.length > 1 && `${finishedStageCount}/${stages.length}`}
        lines={visibleLines}
        expandButton={
          lines.length > maxLineCount &&
          (singleStage || !isOpen) && (
            <button
              type="button"
              aria-expanded={isOpen}
              onClick={() => setOpen(!isOpen)}
              className="ml-2 whitespace-nowrap rounded bg-hover px-1.5 py-0.5 text-muted text-xs hover:text-foreground"
            >
              {isOpen ? "fewer" : `${lines.length - maxLineCount} more`}
            </button>
          )
        }
      >
        {singleStage && renderTranscript(singleStage, name)}
        {!singleStage && stages.length > 0 && (
          <IconButton label={`All of ${name}`} aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            <ChevronDown className={clsx("size-3.5", isOpen && "rotate-180")} />
          </IconButton>
        )}
      </StageRow>
      {isOpen && !singleStage && (
        <ul className="mb-1 max-h-96 overflow-y-auto border-y bg-subtle py-1">
          {stages.map((stage) => {
            const label = `Part ${stage.part}${stage.task && `, batch ${stage.task}`}`;
            return (
              <li key={label}>
                <StageRow
                  iteration={iteration}
                  summary={stage}
                  name={label}
                  lines={listResultLines({ stages: [stage] })}
                >
                  {renderTranscript(stage, `${name}, ${label.toLowerCase()}`)}
                </StageRow>
              </li>
            );
          })}
        </ul>
      )}
    </li>
  );
}
