"use client";

import clsx from "clsx";
import { type ReactNode, useCallback, useSyncExternalStore } from "react";
import { formatDuration, formatRelativeTime } from "./format.ts";

const TIMESTAMP_FORMAT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "long" });

/** Returns the current time, updated every `intervalMs`, or null on the server and during hydration. */
function useNow(intervalMs: number): number | null {
  const subscribeToTicks = useCallback(
    (onTick: () => void) => {
      const timer = setInterval(onTick, intervalMs);
      return () => clearInterval(timer);
    },
    [intervalMs],
  );
  const tickIndex = useSyncExternalStore(
    subscribeToTicks,
    () => Math.floor(Date.now() / intervalMs),
    () => null,
  );
  return tickIndex === null ? null : Date.now();
}

export function RelativeTime({ date, className }: { date: Date | string; className?: string }): ReactNode {
  const nowMs = useNow(30_000);
  const parsedDate = new Date(date);
  return (
    // The key replaces the server-rendered element once the browser's clock is available.
    <time
      key={nowMs ? "client" : "server"}
      suppressHydrationWarning
      dateTime={parsedDate.toISOString()}
      title={nowMs ? TIMESTAMP_FORMAT.format(parsedDate) : undefined}
      className={clsx("whitespace-nowrap tabular-nums", className)}
    >
      {formatRelativeTime(parsedDate, nowMs ?? Date.now())}
    </time>
  );
}

/** Renders the duration between `startTime` and `endTime`. It updates every second until `endTime` is set. */
export function ElapsedTime({
  startTime,
  endTime,
}: {
  startTime: Date | string;
  endTime?: Date | string | null;
}): ReactNode {
  const nowMs = useNow(endTime ? 3_600_000 : 1000);
  const endMs = endTime ? new Date(endTime).getTime() : nowMs;
  return (
    <span className="whitespace-nowrap tabular-nums">
      {endMs && formatDuration(endMs - new Date(startTime).getTime())}
    </span>
  );
}
