import clsx from "clsx";
import { ArrowUpRight } from "lucide-react";
import type { ReactNode } from "react";

/** Renders one line, such as a title, with code spans as the only markup. */
export function InlineCodeText({ children }: { children: string }): ReactNode {
  return children.split(/`([^`]+)`/).map((segment, index) =>
    index % 2 === 0 ? (
      segment
    ) : (
      <code key={index} className="font-mono text-[0.92em]">
        {segment}
      </code>
    ),
  );
}

export function GitHubLink({
  url,
  targetLabel,
  className,
}: {
  url: string;
  targetLabel: string;
  className?: string;
}): ReactNode {
  return (
    <a
      href={url}
      target="_blank"
      rel="noreferrer"
      aria-label={`Open ${targetLabel} on GitHub`}
      title="Open on GitHub"
      className={clsx(
        "inline-grid size-6 shrink-0 place-items-center rounded text-muted hover:bg-hover hover:text-foreground",
        className,
      )}
    >
      <ArrowUpRight className="size-3.5" />
    </a>
  );
}

export function toSentenceCase(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1).toLowerCase().replaceAll("_", " ");
}
