"use client";

import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { Collapsible } from "radix-ui";
import type { ComponentProps, ReactNode } from "react";

type DisclosureProps = ComponentProps<typeof Collapsible.Root> & {
  summary: ReactNode;
  summaryClassName?: string;
  /** Whether the `j` and `k` shortcuts focus the trigger. */
  isRow?: boolean;
  /** Hides the content instead of unmounting it, so that its form fields keep their values. */
  shouldStayMounted?: true;
};

/** By default, the content is not rendered while the disclosure is closed. */
export function Disclosure({
  summary,
  summaryClassName,
  isRow,
  shouldStayMounted,
  children,
  ...rootProps
}: DisclosureProps): ReactNode {
  return (
    <Collapsible.Root {...rootProps}>
      <Collapsible.Trigger
        data-row={isRow || undefined}
        className={clsx(
          "group flex min-h-6 w-full items-center gap-1.5 text-left -outline-offset-2",
          summaryClassName,
        )}
      >
        <ChevronRight className="size-3.5 text-muted motion-safe:transition-transform group-aria-expanded:rotate-90" />
        {summary}
      </Collapsible.Trigger>
      <Collapsible.Content
        forceMount={shouldStayMounted}
        className={shouldStayMounted && "data-[state=closed]:hidden"}
      >
        {children}
      </Collapsible.Content>
    </Collapsible.Root>
  );
}
