import * as fc from "fast-check";
import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";
import { describe, expect, test } from "vitest";
import {
  formatBulletList,
  formatCodeBlock,
  formatCodeSpan,
  replaceControlCharacters,
  sanitizeInlineMarkdown,
  sanitizeMarkdown,
  sanitizeWriterMarkdown,
} from "#/lib/domain/markdown/markdown.ts";

const RENDER_OPTIONS = { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] };
const renderHtml = (markdown: string) => micromark(markdown, RENDER_OPTIONS);

const MARKDOWN_FRAGMENTS = [
  ..."\n\n\n\r\t    `\\*_~|#>-+=:!&<[]()@.a1\0\u001B\u202E\u2028\u00A0",
  ...[
    "``",
    "```",
    "````",
    "~~~",
    "\n```\n",
    "\n```suggestion\n",
    "\n```mermaid\n",
    "~~~suggestion\n",
    "\n    ",
  ],
  ...[
    "# ",
    "\n- ",
    "\n1. ",
    "\n* ",
    "\n> ",
    "\n---",
    "\n===",
    "\n:-:",
    "a|b\n-|-",
    "[ ] ",
    "[^1]",
    "[^1]: a",
  ],
  ...[
    "<img src=x>",
    "<!--",
    "<details>",
    "![a](b)",
    "[a](b)",
    "[a]: b",
    "<a:b>",
    "&commat;",
    "&#64;",
    "&lt;",
  ],
  ...[
    "@author",
    "#12",
    "GH-12",
    "https://example.com",
    "www.example.com",
    "a@example.com",
    "example.com",
    "suggestion",
  ],
];
const untrustedTextArbitrary = fc
  .array(fc.constantFrom(...MARKDOWN_FRAGMENTS), { maxLength: 14, size: "max" })
  .map((fragments) => fragments.join(""));

const ALLOWED_TAG_PATTERN =
  /<\/?(?:p|em|strong|code|pre|ul|ol|li)>|<(?:br|hr) \/>|<ol start="\d+">|<code class="language-(?!suggestion|mermaid)[^"]*">/g;

function expectNoActiveMarkup(markdown: string) {
  const html = renderHtml(`${markdown}\n\n**Footer**`);
  const plainText = html.replace(/<code[^>]*>[^<]*<\/code>/g, " ").replace(ALLOWED_TAG_PATTERN, " ");

  expect(html.replace(ALLOWED_TAG_PATTERN, "")).not.toContain("<");
  expect(plainText).not.toMatch(/@\w|#\d|GH-\d/);
  expect(html).toMatch(/<p><strong>Footer<\/strong><\/p>$/);
}

test.each([
  ["prose", sanitizeMarkdown],
  ["inline", sanitizeInlineMarkdown],
  ["code", formatCodeSpan],
  ["fence", (text: string) => formatCodeBlock(text)],
  ["prose after a label", (text: string) => sanitizeMarkdown(text).replace(/^(?!```)/, "**Why:** ")],
  [
    "inline in a list",
    (text: string) =>
      formatBulletList([
        sanitizeInlineMarkdown(text),
        `${formatCodeSpan(text)}: ${sanitizeInlineMarkdown(text)}`,
      ]),
  ],
])(
  "%s of any text has no HTML, image, link, heading, table, mention or suggestion, and does not affect the next block",
  async (_, formatText) => {
    await fc.assert(
      fc.property(untrustedTextArbitrary, (text) => expectNoActiveMarkup(formatText(text))),
      { seed: 7, numRuns: 600 },
    );
  },
);

test.each([
  ["See https://example.com/~a/@b?c=1&d=2#3.", 'href="https://example.com/~a/@b?c=1&amp;d=2#3"'],
  ["See [the ticket](https://example.com/1)", '<a href="https://example.com/1">the ticket</a>'],
  ["See www.example.com", 'href="http://www.example.com"'],
  ["#12 and acme/shop#3 cover it", "<p>#12 and acme/shop#3 cover it</p>"],
  ["Ask @colleague <b> [x](javascript:1)", "@\u200Bcolleague &lt;b&gt; [x](javascript:1)"],
  ["![x](https://example.com/x.png)", "![x]("],
  ["<!-- https://example.com -->", "&lt;!--"],
])("a writer's text %j keeps its links, and no other markup", (text, expectedHtml) => {
  expect(renderHtml(sanitizeWriterMarkdown(text))).toContain(expectedHtml);
});

test("code spans and fences render exactly their input text", async () => {
  const extractCodeText = (markdown: string) =>
    /<code>([^<]*)<\/code>/
      .exec(renderHtml(markdown))?.[1]
      .replaceAll("&lt;", "<")
      .replaceAll("&gt;", ">")
      .replaceAll("&amp;", "&");

  await fc.assert(
    fc.property(untrustedTextArbitrary, (text) => {
      expect(extractCodeText(formatCodeSpan(text))?.trim()).toBe(
        replaceControlCharacters(text).replaceAll("\n", " ").trim(),
      );
      expect(extractCodeText(formatCodeBlock(text))?.trimEnd()).toBe(
        replaceControlCharacters(text).trimEnd(),
      );
    }),
    { seed: 7, numRuns: 300 },
  );
});

test.each([
  ["Use `Map<K, V>` for <b>.", "<p>Use <code>Map&lt;K, V&gt;</code> for &lt;b&gt;.</p>"],
  [
    "So:\n```ts\nif (a) {\n  b();\n}\n```",
    '<p>So:</p>\n<pre><code class="language-ts">if (a) {\n  b();\n}\n</code></pre>',
  ],
  ["```suggestion\nb();\n```", "<pre><code>b();\n</code></pre>"],
  ["- one\n- # two", "<ul>\n<li>one</li>\n<li># two</li>\n</ul>"],
])("prose preserves the meaning of %j", (text, html) => {
  expect(renderHtml(sanitizeMarkdown(text))).toBe(html);
});

// A quadratic algorithm would take minutes on 500,000 characters.
describe("a 500,000-character input", () => {
  test.each([
    ["backticks", "", "`"],
    ["spaces", "a", " "],
    ["unclosed fences", "", "```a\n"],
    ["a fence's language", "```", "a"],
    ["list markers", "", "- "],
    ["an entity's name", "&", "a"],
  ])("of %s is rendered completely", (_, prefix, fragment) => {
    const text = `${prefix}${fragment.repeat(500_000 / fragment.length)} end`;

    for (const formatText of [sanitizeMarkdown, sanitizeInlineMarkdown, formatCodeSpan, formatCodeBlock])
      expect(formatText(text).includes("end")).toBe(true);
  });
});
