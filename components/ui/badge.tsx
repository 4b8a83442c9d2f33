import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";
import { BACKGROUND_CLASS_BY_TONE, TEXT_CLASS_BY_TONE, type Tone } from "./tone.ts";

export function Badge({
  tone = "neutral",
  className,
  ...props
}: ComponentProps<"span"> & { tone?: Tone }): ReactNode {
  return (
    <span
      {...props}
      className={clsx(
        "inline-flex h-5 shrink-0 items-center gap-1 whitespace-nowrap rounded px-1.5 font-medium text-xs tabular-nums [&_svg]:size-3",
        BACKGROUND_CLASS_BY_TONE[tone],
        TEXT_CLASS_BY_TONE[tone],
        className,
      )}
    />
  );
}

/** A less prominent alternative to `Badge`, for a status that every row has. */
export function StatusDot({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode {
  return (
    <span className="inline-flex shrink-0 items-center gap-1.5 whitespace-nowrap text-muted text-xs">
      <span className={clsx("size-1.5 rounded-full bg-current", TEXT_CLASS_BY_TONE[tone])} />
      {children}
    </span>
  );
}
