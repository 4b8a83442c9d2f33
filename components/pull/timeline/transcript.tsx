import { useQuery } from "@tanstack/react-query";
import { ScrollText } from "lucide-react";
import type { ReactNode } from "react";
import { useApi } from "#/components/data/client.tsx";
import { Cost } from "#/components/pull/cost.tsx";
import { IconButton } from "#/components/ui/button.tsx";
import { Dialog, DialogFooter } from "#/components/ui/dialog.tsx";
import { Disclosure } from "#/components/ui/disclosure.tsx";
import { QueryBoundary } from "#/components/ui/states.tsx";
import { CodeBlock } from "#/components/ui/text.tsx";
import { ElapsedTime } from "#/components/ui/time.tsx";
import type { StageResponse } from "#/lib/server/api/routers/pulls/views/iteration.ts";
import type { TranscriptSegment, TurnResponse } from "#/lib/server/api/routers/pulls/views/transcript.ts";

type Props = { pullId: number; iteration: number; stage: StageResponse };

const SEGMENT_LABELS: Record<TranscriptSegment["kind"], string> = {
  instructions: "Instructions",
  tool_result: "Tool result",
  thinking: "Thinking",
  tool_call: "Tool call",
  answer: "Response",
  error: "The call failed",
};

const POLL_INTERVAL_MS = 2_000;

export function Transcript({ name, ...props }: Props & { name: string }): ReactNode {
  return (
    <Dialog
      isWide
      title={`Transcript: ${name}`}
      description="All that passed between Tribunal and the model, after the brief that every role is shown."
      trigger={
        <IconButton label={`Transcript of ${name}`}>
          <ScrollText className="size-3.5" />
        </IconButton>
      }
    >
      <Turns {...props} />
      <DialogFooter closeLabel="Done" />
    </Dialog>
  );
}

function Turns({ pullId, iteration, stage: { role, part, task, status } }: Props): ReactNode {
  const isRunning = status === "running";
  const query = useQuery(
    useApi().pulls.transcript.queryOptions({
      input: { pullId, iteration, role, part, task },
      // Polls, because live events are emitted per stage and not per turn.
      refetchInterval: isRunning && POLL_INTERVAL_MS,
    }),
  );
  return (
    <QueryBoundary query={query}>
      {({ turns, isExpired }) =>
        isExpired ? (
          <p className="text-muted">
            This transcript has expired: it is older than this instance keeps them. The findings, rulings and
            costs are kept.
          </p>
        ) : turns.length > 0 ? (
          turns.map((turn, index) => <Turn key={turn.id} turn={turn} number={index + 1} />)
        ) : (
          <p className="text-muted">
            {isRunning
              ? "Its first call has not begun yet."
              : "It made no call of its own: it ended before one, or reused the answers of an earlier try."}
          </p>
        )
      }
    </QueryBoundary>
  );
}

function Turn({ turn, number }: { turn: TurnResponse; number: number }): ReactNode {
  const { model, passages: segments, dollars: costDollars, startedAt, endedAt } = turn;
  return (
    <section className="space-y-1 border-t pt-3">
      <div className="flex flex-wrap items-baseline gap-x-3 text-muted text-xs tabular-nums">
        <h3 className="mr-auto font-semibold text-foreground text-sm">Turn {number}</h3>
        <span>{model}</span>
        {startedAt && <ElapsedTime startTime={startedAt} endTime={endedAt} />}
        <span>
          <Cost dollars={costDollars} isEstimate={segments.some(({ kind }) => kind === "error")} />
        </span>
      </div>
      {segments.map(({ kind, text }, index) => (
        <Disclosure
          key={index}
          summary={SEGMENT_LABELS[kind]}
          summaryClassName={kind === "error" ? "text-danger" : "text-muted hover:text-foreground"}
          defaultOpen={kind !== "instructions" && kind !== "tool_result"}
        >
          <CodeBlock>{text}</CodeBlock>
        </Disclosure>
      ))}
    </section>
  );
}
