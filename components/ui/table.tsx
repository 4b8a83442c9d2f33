import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";

/** `children` are native `thead` and `tbody` elements. The table scrolls horizontally on overflow. */
export function Table({
  label,
  className,
  ...props
}: ComponentProps<"table"> & { label: string }): ReactNode {
  return (
    <section
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: keyboard scrolling requires a focusable element
      tabIndex={0}
      className="relative overflow-x-auto rounded-lg border bg-surface"
    >
      <table
        {...props}
        className={clsx(
          "w-full [&_tbody_tr]:relative [&_tbody_tr]:border-t [&_tr:has([data-row]:hover)]:bg-subtle",
          className,
        )}
      />
    </section>
  );
}

type CellProps = { isNumeric?: boolean };

export function Th({ isNumeric, className, ...props }: ComponentProps<"th"> & CellProps): ReactNode {
  return (
    <th
      scope="col"
      {...props}
      className={clsx(
        "whitespace-nowrap bg-subtle px-4 py-2 font-medium text-muted text-xs",
        isNumeric ? "text-right" : "text-left",
        className,
      )}
    />
  );
}

export function Td({ isNumeric, className, ...props }: ComponentProps<"td"> & CellProps): ReactNode {
  return (
    <td
      {...props}
      className={clsx("px-4 py-2.5", isNumeric && "whitespace-nowrap text-right tabular-nums", className)}
    />
  );
}
