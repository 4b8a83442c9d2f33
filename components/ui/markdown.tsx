import clsx from "clsx";
import { LRUCache } from "lru-cache";
import type { ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";

/** Returns null unless `url` is an HTTP, HTTPS or mailto URL. A relative URL would resolve against the dashboard. */
const sanitizeExternalUrl = (url: string): string | null =>
  /^(https?:\/\/|mailto:)/i.test(url) ? url : null;

function ExternalLink({ href, children }: { href?: string; children?: ReactNode }): ReactNode {
  if (!href) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer nofollow">
      {children}
    </a>
  );
}

const MARKDOWN_COMPONENTS: Components = {
  a: ExternalLink,
  // Loading an image would disclose the user's IP address to its host.
  img: ({ alt }) => `[image${alt ? `: ${alt}` : ""}]`,
  input: ({ checked }) => (checked ? "☑" : "☐"),
  ...{ h1: "h3", h2: "h3", h4: "h3", h5: "h3", h6: "h3" },
};

const DEEP_NESTING_PATTERN = /^(?:[ \t]*(?:>|[-+*][ \t]|\d{1,9}[.)][ \t])){33}/m;
const MAX_DELIMITERS_PER_PARAGRAPH = 1000;

/** Whether `text` could take seconds to parse, or overflow the parser's stack and fail the page. */
function isTooComplex(text: string): boolean {
  const countDelimiters = (paragraph: string): number => paragraph.match(/[*_~[]/g)?.length ?? 0;
  return (
    DEEP_NESTING_PATTERN.test(text) ||
    text.split(/\n[ \t\r]*\n/).some((paragraph) => countDelimiters(paragraph) > MAX_DELIMITERS_PER_PARAGRAPH)
  );
}

/** Caches rendered elements, because each `ReactMarkdown` call builds a new parser. `maxSize` is in characters. */
const elementsByText = new LRUCache<string, ReactNode & object>({
  maxSize: 100_000,
  sizeCalculation: (_, text) => text.length + 100,
  memoMethod: (text) =>
    ReactMarkdown({
      children: text,
      remarkPlugins: [remarkGfm],
      components: MARKDOWN_COMPONENTS,
      urlTransform: sanitizeExternalUrl,
    }),
});

/** Renders `children`, which is untrusted text from GitHub or the model. HTML is escaped. */
export function Markdown({ children, className }: { children: string; className?: string }): ReactNode {
  if (isTooComplex(children))
    return <div className={clsx("markdown whitespace-pre-wrap", className)}>{children}</div>;
  return <div className={clsx("markdown", className)}>{elementsByText.memo(children)}</div>;
}
