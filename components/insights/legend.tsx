import type { ReactNode } from "react";

export function Legend({ entries }: { entries: { label: string; color: string }[] }): ReactNode {
  return (
    <ul className="flex flex-wrap gap-x-3 text-muted text-xs">
      {entries.map(({ label, color }) => (
        <li key={label} className="flex items-center gap-1.5">
          <span className="size-2 rounded-xs" style={{ background: color }} />
          {label}
        </li>
      ))}
    </ul>
  );
}
