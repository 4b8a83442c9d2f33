"use client";

import clsx from "clsx";
import { ChevronDown, Search } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { useControl } from "./field.tsx";
import { Kbd } from "./text.tsx";

// Mobile browsers zoom in on a control whose font size is below 16px.
export const CONTROL_CLASS =
  "w-full min-w-0 rounded-md border border-border-strong bg-surface shadow-control -outline-offset-1 placeholder:text-muted disabled:bg-subtle disabled:text-muted aria-invalid:border-danger pointer-coarse:text-[1rem]";

export function Input({ className, ...props }: ComponentProps<"input">): ReactNode {
  return <input {...useControl()} {...props} className={clsx(CONTROL_CLASS, "h-8 px-2.5", className)} />;
}

export function Textarea({ className, ...props }: ComponentProps<"textarea">): ReactNode {
  return (
    <textarea
      {...useControl()}
      {...props}
      className={clsx(CONTROL_CLASS, "field-sizing-content block max-h-96 min-h-20 px-2.5 py-1.5", className)}
    />
  );
}

/** `children` are native `option` elements. `className` applies to the wrapper. */
export function Select({ className, ...props }: ComponentProps<"select">): ReactNode {
  return (
    <span className={clsx("relative block", className)}>
      <select
        {...useControl()}
        {...props}
        className={clsx(CONTROL_CLASS, "h-8 appearance-none truncate pr-7 pl-2.5")}
      />
      <ChevronDown className="pointer-events-none absolute top-1/2 -translate-y-1/2 right-2 size-3.5 text-muted" />
    </span>
  );
}

/** A search field that the `/` shortcut focuses. */
export function SearchInput({
  label,
  className,
  ...props
}: ComponentProps<"input"> & { label: string }): ReactNode {
  return (
    <span className={clsx("relative block", className)}>
      <Search className="pointer-events-none absolute top-1/2 -translate-y-1/2 left-2.5 size-3.5 text-muted" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        {...props}
        className={clsx(CONTROL_CLASS, "peer h-8 pr-2 pl-8")}
      />
      <span
        aria-hidden
        className="pointer-events-none absolute top-1/2 right-1.5 -translate-y-1/2 hidden sm:peer-[:placeholder-shown:not(:focus)]:flex"
      >
        <Kbd>/</Kbd>
      </span>
    </span>
  );
}
