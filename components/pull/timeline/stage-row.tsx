import clsx from "clsx";
import { CircleCheck, CircleDashed, CircleMinus, CircleStop, CircleX, LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { Cost } from "#/components/pull/cost.tsx";
import { InlineCodeText } from "#/components/pull/labels.tsx";
import { ElapsedTime } from "#/components/ui/time.tsx";
import type { IterationResponse } from "#/lib/server/api/routers/pulls/views/iteration.ts";
import { computeBarRange, type RoleSummary } from "./roles.ts";

const STATUS_DISPLAYS = {
  expected: { label: "Not started", Icon: CircleDashed, className: "text-faint" },
  running: { label: "Running", Icon: LoaderCircle, className: "text-accent motion-safe:animate-spin" },
  done: { label: "Done", Icon: CircleCheck, className: "text-success" },
  skipped: { label: "Skipped", Icon: CircleMinus, className: "text-faint" },
  failed: { label: "Failed", Icon: CircleX, className: "text-danger" },
  stopped: { label: "Stopped", Icon: CircleStop, className: "text-muted" },
};

type Props = {
  iteration: IterationResponse;
  summary: Omit<RoleSummary, "stages">;
  name: string;
  progressLabel?: ReactNode;
  lines: string[];
  expandButton?: ReactNode;
  children: ReactNode;
};

export function StageRow({
  iteration,
  summary,
  name,
  progressLabel,
  lines,
  expandButton,
  children,
}: Props): ReactNode {
  const { status, startedAt, endedAt, dollars: costDollars } = summary;
  const { label, Icon, className } = STATUS_DISPLAYS[status];
  const hasRun = startedAt !== null && status !== "skipped";
  const barRange = hasRun ? computeBarRange(iteration, summary) : null;
  return (
    <div className="flex flex-wrap items-start gap-x-3 pr-2 pl-4 md:flex-nowrap">
      <span
        className={clsx(
          "flex h-7 items-center gap-2 max-md:flex-1 md:w-40 md:shrink-0",
          !hasRun && "text-muted",
        )}
      >
        <Icon role="img" aria-label={label} className={className} />
        <span className="whitespace-nowrap font-medium">{name}</span>
        {progressLabel && <span className="text-muted text-xs tabular-nums">{progressLabel}</span>}
      </span>
      <div
        className={clsx(
          "min-w-0 flex-1 max-md:order-last max-md:basis-full max-md:pl-6",
          status === "failed" ? "text-danger" : "text-muted",
          lines.length > 0 && "pb-1 md:pt-1",
        )}
      >
        {lines.map((line, index) => (
          <p key={line} className="wrap-anywhere">
            {status === "failed" ? line : <ResultLine line={line} />}
            {index === lines.length - 1 && expandButton}
          </p>
        ))}
      </div>
      <svg aria-hidden="true" className="mt-3 h-1 w-28 shrink-0 rounded-full bg-hover max-xl:hidden">
        {barRange && (
          <rect
            x={`${barRange.startPercent}%`}
            width={`${barRange.widthPercent}%`}
            height="100%"
            rx="2"
            className={status === "running" ? "fill-accent motion-safe:animate-pulse" : "fill-faint"}
          />
        )}
      </svg>
      <span className="flex h-7 shrink-0 items-center text-right text-muted text-xs tabular-nums">
        <span className="w-12">{hasRun && <ElapsedTime startTime={startedAt} endTime={endedAt} />}</span>
        <span className="w-14">
          {hasRun && (
            <Cost dollars={costDollars} isEstimate={iteration.spending.isEstimate && status !== "done"} />
          )}
        </span>
        <span className="flex w-9 justify-end">{children}</span>
      </span>
    </div>
  );
}

/** Renders `line`, and highlights the text after the colon if it has the form `label: text`. */
function ResultLine({ line }: { line: string }): ReactNode {
  const [, label, resultText] = /^(.*?: )(.*)$/s.exec(line) ?? [];
  if (!resultText) return line;
  return (
    <>
      {label}
      <span className="text-foreground">
        <InlineCodeText>{resultText}</InlineCodeText>
      </span>
    </>
  );
}
