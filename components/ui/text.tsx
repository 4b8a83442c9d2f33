import clsx from "clsx";
import Link from "next/link";
import type { ComponentProps, CSSProperties, ReactNode } from "react";
import { formatShortSha } from "./format.ts";

export function Code({ children }: { children: ReactNode }): ReactNode {
  return (
    <code className="wrap-anywhere rounded bg-hover px-1 py-px font-mono text-[0.92em] text-foreground">
      {children}
    </code>
  );
}

export function CodeBlock({ children, action }: { children: string; action?: ReactNode }): ReactNode {
  return (
    <div className="flex items-start rounded-md border bg-subtle">
      <pre className="wrap-anywhere min-w-0 flex-1 whitespace-pre-wrap px-3 py-2 font-mono text-foreground text-xs/5">
        {children.split(/(?<=\n)/).map((line, index) => (
          <span key={index} className="block" style={computeHangingIndent(line)}>
            {line}
          </span>
        ))}
      </pre>
      {action && <div className="flex p-1">{action}</div>}
    </div>
  );
}

/** Indents the wrapped part of an indented `line` beyond its own indentation. */
function computeHangingIndent(line: string): CSSProperties | undefined {
  const spaceCount = /^ {1,14}/.exec(line)?.[0].length;
  return spaceCount ? { paddingLeft: `${spaceCount + 2}ch`, textIndent: `-${spaceCount + 2}ch` } : undefined;
}

export function Sha({ sha }: { sha: string }): ReactNode {
  return (
    <code title={sha} className="font-mono text-xs">
      {formatShortSha(sha)}
    </code>
  );
}

export function Kbd({ children }: { children: string }): ReactNode {
  return (
    <kbd className="inline-grid h-5 min-w-5 place-items-center rounded border bg-subtle px-1 font-sans text-muted text-xs">
      {children}
    </kbd>
  );
}

export function TextLink({ className, ...props }: ComponentProps<typeof Link>): ReactNode {
  return (
    <Link
      prefetch={false}
      {...props}
      className={clsx(
        "text-accent underline decoration-accent/40 underline-offset-2 hover:decoration-accent",
        className,
      )}
    />
  );
}
