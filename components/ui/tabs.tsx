"use client";

import Link from "next/link";
import { usePathname } from "next/navigation";
import { Tabs as Radix } from "radix-ui";
import type { ReactNode } from "react";

const TAB_BAR_CLASS = "flex gap-2.5 sm:gap-5 overflow-x-auto shadow-[inset_0_-1px_var(--color-border)]";
const TAB_CLASS =
  "flex h-9 shrink-0 items-center gap-1.5 border-transparent border-b-2 font-medium text-muted -outline-offset-2 hover:text-foreground data-[state=active]:border-foreground data-[state=active]:text-foreground";

type TabsProps<Value extends string> = {
  label: string;
  value: Value;
  onChange(value: NoInfer<Value>): void;
  tabs: readonly { value: Value; label: ReactNode; count?: number }[];
  /** The content of the selected tab. */
  children: ReactNode;
};

export function Tabs<Value extends string>({
  label,
  value,
  onChange,
  tabs,
  children,
}: TabsProps<Value>): ReactNode {
  return (
    <Radix.Root value={value} onValueChange={(selectedValue) => onChange(selectedValue as Value)}>
      <Radix.List aria-label={label} className={TAB_BAR_CLASS}>
        {tabs.map((tab) => (
          <Radix.Trigger key={tab.value} value={tab.value} className={TAB_CLASS}>
            {tab.label}
            {tab.count !== undefined && <CountBadge>{tab.count}</CountBadge>}
          </Radix.Trigger>
        ))}
      </Radix.List>
      <Radix.Content value={value} tabIndex={-1} className="mt-4 space-y-4 outline-none">
        {children}
      </Radix.Content>
    </Radix.Root>
  );
}

/** Tabs that link to separate pages. */
export function LinkTabs({
  label,
  tabs,
}: {
  label: string;
  tabs: { href: string; label: string }[];
}): ReactNode {
  const path = usePathname();
  return (
    <nav aria-label={label} className={TAB_BAR_CLASS}>
      {tabs.map(({ href, label }) => (
        <Link
          key={href}
          href={href}
          prefetch={false}
          className={TAB_CLASS}
          {...(href === path && { "aria-current": "page", "data-state": "active" })}
        >
          {label}
        </Link>
      ))}
    </nav>
  );
}

export function CountBadge({ children }: { children: ReactNode }): ReactNode {
  return (
    <span className="min-w-4.5 rounded-full bg-hover px-1.5 text-center font-medium text-[0.6875rem]/4.5 text-muted tabular-nums">
      {children}
    </span>
  );
}
