import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { formatDollars, formatDuration, formatRelativeTime } from "#/components/ui/format.ts";
import { importJsxModule } from "#/test/support/import-jsx.ts";

const { Markdown } = await importJsxModule("#/components/ui/markdown.tsx");
const { CodeBlock } = await importJsxModule("#/components/ui/text.tsx");

const renderMarkdown = (text) =>
  renderToStaticMarkup(createElement(Markdown, null, text)).replace(/^<div.*?>(<p>)?|(<\/p>)?<\/div>$/g, "");

test.for([
  ["<script>run()</script>", "&lt;script&gt;run()&lt;/script&gt;"],
  ["a <b>b</b>", "a &lt;b&gt;b&lt;/b&gt;"],
  ["![A chart](https://example.com/chart.png)", "[image: A chart]"],
  ["[here](javascript:run())", "here"],
  ["[here](/api/v1/tokens)", "here"],
  ["[here](//example.com)", "here"],
  ["# Title", "<h3>Title</h3>"],
  [
    "[here](https://example.com)",
    '<a href="https://example.com" title="https://example.com" target="_blank" rel="noopener noreferrer nofollow">here</a>',
  ],
])("Markdown renders %s safely", ([text, html]) => {
  expect(renderMarkdown(text)).toBe(html);
});

test.for([">".repeat(6000), "- ".repeat(3000), `${"*".repeat(6000)}a${"*".repeat(6000)}`])(
  "Markdown that is nested too deeply to parse renders as plain text (%#)",
  (text) => expect(renderMarkdown(text)).toBe(text.replaceAll(">", "&gt;")),
);

test("durations, amounts and times are rounded for display", () => {
  expect([-5, 420, 960, 59_600, 192_000, 3_599_900, 90_000_000].map(formatDuration)).toEqual([
    "0.0s",
    "0.4s",
    "1s",
    "1m 0s",
    "3m 12s",
    "1h 0m",
    "1d 1h",
  ]);
  expect([0, 0.001, 0.126, 1234.5].map(formatDollars)).toEqual(["$0.00", "<$0.01", "$0.13", "$1,234.50"]);
  const nowMs = new Date(2026, 5, 15, 12).getTime();
  expect(
    [0.5, -5, 90, -3000, -50_000].map((offsetMinutes) =>
      formatRelativeTime(new Date(nowMs + offsetMinutes * 60_000), nowMs),
    ),
  ).toEqual(["just now", "5m ago", "in 1h", "2d ago", "May 11, 2026"]);
});

test("a code block keeps its text, and an indented line wraps with a hanging indent", () => {
  const code = "{\n    a\n\n}";
  const html = renderToStaticMarkup(createElement(CodeBlock, null, code));
  expect(html.replace(/<.*?>/g, "")).toBe(code);
  expect(html.match(/style=".*?"/g)).toEqual(['style="padding-left:6ch;text-indent:-6ch"']);
});
