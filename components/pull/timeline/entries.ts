import type { IterationResponse } from "#/lib/server/api/routers/pulls/views/iteration.ts";
import type { ActResponse, PullResponse } from "#/lib/server/api/routers/pulls/views/pull.ts";
import type { WriteResponse } from "#/lib/server/api/routers/pulls/views/write.ts";

export type TimelineEntry = { key: string; timestamp: string } & (
  | { kind: "iteration"; iteration: IterationResponse }
  | { kind: "head"; head: string; baseRef: string; previousIteration: IterationResponse | null }
  | { kind: "act"; act: ActResponse }
  | { kind: "writes"; writes: WriteResponse[] }
);

/** Returns the entries oldest first. Consecutive writes are grouped into one entry. */
export function buildTimelineEntries({
  iterations,
  acts,
  writes,
}: Pick<PullResponse, "iterations" | "acts" | "writes">): TimelineEntry[] {
  const entries: TimelineEntry[] = [
    ...acts
      .filter((act) => !isOwnApproval(act))
      .map((act): TimelineEntry => ({ kind: "act", key: `act:${act.id}`, timestamp: act.at, act })),
    ...iterations.flatMap((iteration, index): TimelineEntry[] => {
      const { number, head, baseRef, createdAt: timestamp } = iteration;
      const previousIteration = iterations[index - 1] ?? null;
      const iterationEntry: TimelineEntry = {
        kind: "iteration",
        key: `iteration:${number}`,
        timestamp,
        iteration,
      };
      const hasHeadOrBaseChanged = previousIteration?.head !== head || previousIteration.baseRef !== baseRef;
      return hasHeadOrBaseChanged
        ? [
            { kind: "head", key: `head:${number}`, timestamp, head, baseRef, previousIteration },
            iterationEntry,
          ]
        : [iterationEntry];
    }),
    ...writes.map(
      (write): TimelineEntry => ({
        kind: "writes",
        key: `write:${write.id}`,
        timestamp: write.at,
        writes: [write],
      }),
    ),
  ];

  const groupedEntries: TimelineEntry[] = [];
  for (const entry of entries.toSorted((a, b) => Date.parse(a.timestamp) - Date.parse(b.timestamp))) {
    const lastEntry = groupedEntries.at(-1);
    if (entry.kind === "writes" && lastEntry?.kind === "writes") lastEntry.writes.push(...entry.writes);
    else groupedEntries.push(entry);
  }
  return groupedEntries;
}

/** Whether `kind` and `actor` denote the App's approval, which the timeline already shows as a write. */
function isOwnApproval({ kind, actor }: ActResponse): boolean {
  return kind === "approve" && actor.endsWith("[bot]");
}

/** Collapses identical `writes` without details, such as many thread resolutions, into one line. */
export function collapseDuplicateWrites(writes: WriteResponse[]): WriteResponse[] {
  const hasNoDetails = ({ texts, url, error }: WriteResponse): boolean =>
    texts.length === 0 && !url && !error;
  return writes.flatMap((write) => {
    const duplicates = writes.filter(
      (otherWrite) =>
        hasNoDetails(otherWrite) && otherWrite.title === write.title && otherWrite.status === write.status,
    );
    if (!hasNoDetails(write) || duplicates.length === 1) return write;
    return write === duplicates[0] ? { ...write, title: `${write.title} ×${duplicates.length}` } : [];
  });
}
