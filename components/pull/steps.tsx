import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { TEXT_CLASS_BY_TONE, type Tone } from "#/components/ui/tone.ts";

/** A vertical timeline of `Step` elements. */
export function Steps({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return <ol aria-label={label}>{children}</ol>;
}

type StepProps = {
  icon: LucideIcon;
  tone?: Tone;
  isCard?: boolean;
  heading?: ReactNode;
  trailingContent?: ReactNode;
  children?: ReactNode;
};

export function Step({
  icon: Icon,
  tone = "neutral",
  isCard,
  heading,
  trailingContent,
  children,
}: StepProps): ReactNode {
  return (
    <li className="relative flex gap-2.5 pb-4 before:absolute before:inset-y-0 before:left-3 before:w-px before:bg-border last:pb-0 first:before:top-3 last:before:h-3 only:before:hidden sm:gap-3">
      <span
        className={clsx(
          "relative grid size-6 shrink-0 place-items-center rounded-full border bg-surface",
          isCard && "mt-2 max-sm:hidden",
          TEXT_CLASS_BY_TONE[tone],
        )}
      >
        <Icon className="size-3.5" />
      </span>
      <div className="relative min-w-0 flex-1 space-y-1.5">
        {heading && (
          <div className="flex items-start gap-2 text-muted">
            <p className="wrap-anywhere min-w-0 flex-1 py-0.5">{heading}</p>
            {trailingContent && (
              <div className="flex h-6 shrink-0 items-center gap-1 text-xs">{trailingContent}</div>
            )}
          </div>
        )}
        {children}
      </div>
    </li>
  );
}

export function Actor({ children }: { children: ReactNode }): ReactNode {
  return <span className="font-medium text-foreground">{children}</span>;
}
