import type { ReactNode } from "react";
import { Markdown } from "#/components/ui/markdown.tsx";
import { sanitizeMarkdown, sanitizeWriterMarkdown } from "#/lib/domain/markdown/markdown.ts";

/** Renders model output with the same Markdown subset as on GitHub. */
export function Prose({ children, className }: { children: string; className?: string }): ReactNode {
  return children && <Markdown className={className}>{sanitizeMarkdown(children)}</Markdown>;
}

/** Renders a writer's text, such as the reason for an action, with its links. */
export function WriterProse({ children, className }: { children: string; className?: string }): ReactNode {
  return children && <Markdown className={className}>{sanitizeWriterMarkdown(children)}</Markdown>;
}

/**
 * Renders text that Tribunal wrote for GitHub. Its HTML tags are converted to Markdown, because HTML is escaped here.
 */
export function PostedText({ children }: { children: string }): ReactNode {
  const markdown = children
    .replace(/^<details><summary>(.*)<\/summary>$/gm, "### $1")
    .replace(/^<\/details>$/gm, "")
    .replace(/^<sub>(.*)<\/sub>$/gm, "$1");
  return <Markdown>{markdown}</Markdown>;
}
