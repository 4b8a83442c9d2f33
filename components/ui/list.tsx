import clsx from "clsx";
import Link from "next/link";
import type { ComponentProps, ReactNode } from "react";
import { LinkProgress } from "./link-progress.tsx";

export function List({ className, ...props }: ComponentProps<"ul">): ReactNode {
  return (
    <ul
      data-list
      {...props}
      className={clsx(
        "divide-y overflow-hidden rounded-lg border bg-surface *:focus-visible:rounded-[7px] *:-outline-offset-2",
        className,
      )}
    />
  );
}

export function ListRow({ className, ...props }: ComponentProps<"li">): ReactNode {
  return (
    <li
      {...props}
      className={clsx(
        "relative flex items-center gap-3 px-4 py-2.5 has-[[data-row]:focus-visible]:bg-subtle has-[[data-row]:hover]:bg-subtle",
        className,
      )}
    />
  );
}

/** Makes its whole row a link, and a target of `j` and `k`. Other controls in the row need the class `relative`. */
export function RowLink({ className, children, ...props }: ComponentProps<typeof Link>): ReactNode {
  return (
    <Link
      data-row
      data-covers-row
      prefetch={false}
      {...props}
      className={clsx(
        "scroll-my-24 font-medium outline-none after:absolute after:inset-0 focus-visible:after:rounded-[7px] focus-visible:after:ring-2 focus-visible:after:ring-accent focus-visible:after:ring-inset",
        className,
      )}
    >
      {children}
      <LinkProgress />
    </Link>
  );
}

/** The secondary line below a row's title. */
export function RowMetadata({ children }: { children: ReactNode }): ReactNode {
  return <div className="flex flex-wrap items-center gap-x-3 gap-y-0.5 text-muted text-xs">{children}</div>;
}
