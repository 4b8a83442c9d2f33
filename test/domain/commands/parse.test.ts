import { expect, test } from "vitest";
import { parseCommands } from "#/lib/domain/commands/parse.ts";
import { resolveCommand } from "#/lib/domain/pull/resolve-command.ts";

const parseComment = (comment: string) => parseCommands(comment, "tribunal");
const listCommandNames = (comment: string) => parseComment(comment).map(({ name }) => name);

test.each([
  ["@tribunal review", "review"],
  ["/tribunal review", "review"],
  ["@TRIBUNAL Review!", "review"],
  ["@tribunal[bot] re-review please 🙏", "review"],
  ["I fixed both. @tribunal, could you review this again? Thanks.", "review"],
  ["Done.\r\n\r\n@tribunal review\r\n\r\nMore tomorrow.", "review"],
  ["@tribunal\u00A0review", "review"],
  ["**@tribunal** full-review", "full review"],
  ["- @tribunal pause while I rework this", "pause"],
  ["> Is it ready?\n\n@tribunal resume.", "resume"],
  ["```\ncode\n```\n@tribunal config", "config"],
  ["```\nFrom: author\nDate: Monday\n```\n@tribunal config", "config"],
  ["A lone ` tick.\n\n@tribunal help\n\nAnother `", "help"],
  ["It starts with `<!--`. @tribunal help", "help"],
  ["<!-- a template -->\n@tribunal help", "help"],
  [" @tribunal\n", "help"],
  ["@tribunal fix F-1, F-2", "fix"],
  ["@tribunal fix all", "fix"],
  ["@tribunal review the latest changes", "review"],
  ["@tribunal dismis F-1", "unknown"],
  ["@tribunal remember that prices are in cents", "remember"],
])("%j is the command %s", (comment, name) => {
  expect(listCommandNames(comment)).toEqual([name]);
});

test.each([
  "@tribunal why is F-2 a P0?",
  "@tribunal review the locking in cart.ts, is it sound?",
  "@tribunal help me understand this loop",
  "@tribunal pause() is called twice. Is that a bug?",
  "@tribunal resume.ts has the same loop, does it not?",
  "Is this safe, @tribunal?",
  "@tribunal pause F-5 for now, the tests come later",
  "@tribunal fixed",
  "@tribunal remember why we kept this loop?",
  "@tribunal remember() is never called here.",
  "@tribunal thanks!",
])("%j is a question", (comment) => {
  expect(listCommandNames(comment)).toEqual(["question"]);
});

test.each([
  "> @tribunal pause",
  "  >> @tribunal pause",
  "1. > @tribunal pause",
  "Say `@tribunal pause`.",
  "Say ``a ` and @tribunal pause``.",
  "Say `this and\n@tribunal pause`.",
  "```\n@tribunal pause\n```",
  "```sh\r\n@tribunal pause\r\n```",
  "````\n```\n@tribunal pause\n```\n````",
  "~~~\n```\n@tribunal pause",
  "- ```\n  @tribunal pause\n  ```",
  "Like so:\n\n    first\n    @tribunal pause",
  "# Like so\n    @tribunal pause",
  "<blockquote>@tribunal pause</blockquote>",
  "<PRE>\n\n@tribunal pause",
  "<!-- @tribunal pause -->",
  "mail@tribunal.example, @tribunal-ci pause, @tribunal/team pause, https://example.com/tribunal pause",
])("%j contains no command", (comment) => {
  expect(parseComment(comment)).toEqual([]);
});

test.each([
  "On Mon, 4 Jan 2027 at 10:00, author ***@***.***>\r\nwrote:\r\n\r\n> @tribunal pause\r\n>\r\n> Unsubscribe\r\n",
  "________________________________\r\nFrom: author\r\nSent: Monday\r\nSubject: Re: Cart\r\n\r\n@tribunal pause",
  "-----Original Message-----\r\n@tribunal pause",
])("an e-mail reply ends where the quoted message begins: %j", (quotedEmail) => {
  expect(parseComment(`@tribunal dismiss F-2 it is checked upstream\r\n\r\n${quotedEmail}`)).toEqual([
    { name: "dismiss", findings: [2], reason: "it is checked upstream" },
  ]);
});

test("an e-mail reply can follow the quoted text", () => {
  expect(listCommandNames("On Monday, author wrote:\n> @tribunal pause\n\n@tribunal resume")).toEqual([
    "resume",
  ]);
});

test.each([
  ["dismiss F-2 `id` is a number", [2], "`id` is a number"],
  ["Dismiss f2, F-3 and `F-10`: by design", [2, 3, 10], "by design"],
  ["dismiss - 3 retries are enough", [], "3 retries are enough"],
  ["dismiss F-2", [2], ""],
  ["dismiss F-2 -1 means no limit", [2], "-1 means no limit"],
  ["dismiss F-2: .env is ignored", [2], ".env is ignored"],
  ["dismiss F-2. By design", [2], "By design"],
])("%j is parsed into finding ids and a reason", (commandText, findingNumbers, reason) => {
  expect(parseComment(`@tribunal ${commandText}`)).toEqual([
    { name: "dismiss", findings: findingNumbers, reason },
  ]);
});

test("multiple commands keep their order, and a repeated command counts once, at its last position", () => {
  expect(listCommandNames("@tribunal dismiss F-1 no\n@tribunal dismiss F-2 no\n@tribunal review")).toEqual([
    "dismiss",
    "dismiss",
    "review",
  ]);
  expect(listCommandNames("@tribunal pause\n@tribunal resume\n@tribunal pause")).toEqual(["resume", "pause"]);
});

// Repeats `fragment` to 16 times GitHub's comment length limit, so that quadratic parsing exceeds the test timeout.
const buildOversizedText = (fragment: string) => fragment.repeat((16 * 65_536) / fragment.length);

test.each([
  [
    "an invalid fence",
    () => `\n${buildOversizedText("`")}${buildOversizedText("a")}\`${buildOversizedText("a")}`,
  ],
  [
    "backtick runs of every length",
    () => Array.from({ length: 1500 }, (_, index) => "`".repeat(index + 1)).join(" "),
  ],
  ["unclosed HTML", () => buildOversizedText("<!-- <pre ")],
  ["list markers", () => `\n${buildOversizedText("- ")}\n${buildOversizedText(" ")}x`],
  ["e-mail quote headers", () => buildOversizedText("\nOn From: \nFrom: a\nOn a wrote:")],
  ["filler", () => `review${buildOversizedText(" it")}${buildOversizedText(" ")}x`],
  [
    "finding numbers",
    () => `dismiss${buildOversizedText(" *F-1*")}${buildOversizedText(" ")}${buildOversizedText("*")}`,
  ],
  ["thousands of commands", () => buildOversizedText("help @tribunal dismiss @tribunal ")],
])(
  "an adversarial comment of %s is parsed, and yields a bounded number of commands",
  (_, buildCommentBody) => {
    const { length: commandCount } = parseComment(`@tribunal ${buildCommentBody()}`);
    expect(commandCount).toBeGreaterThan(0);
    // The maximum is 30 repeatable commands, one of each of the 8 other kinds, and one overflow entry.
    expect(commandCount).toBeLessThanOrEqual(39);
  },
);

test.each([
  ["remember -1 means no limit", "-1 means no limit"],
  ["remember: --force is banned", "--force is banned"],
  ["remember -- prices are cents", "prices are cents"],
])("%j keeps a leading minus sign, and drops a separator", (commandText, lesson) => {
  expect(parseComment(`@tribunal ${commandText}`)).toEqual([{ name: "remember", lesson }]);
});

test("each lesson keeps its text and its code", () => {
  expect(
    parseComment(
      "@tribunal remember that `total` is in cents.\n/tribunal Remember: no floats\n@tribunal remember",
    ),
  ).toEqual(["`total` is in cents.", "no floats", ""].map((lesson) => ({ name: "remember", lesson })));
});

test("a pause after 30 other mentions is parsed", () => {
  expect(parseComment(`${"@tribunal help\n".repeat(40)}@tribunal pause`)).toEqual([
    { name: "help" },
    { name: "pause" },
  ]);
});

test("commands over the limit are reported, and a pause after them is parsed", () => {
  const findingNumbers = Array.from({ length: 33 }, (_, index) => index + 1);
  const commands = parseComment(
    `${findingNumbers.map((findingNumber) => `@tribunal fix F-${findingNumber}\n`).join("")}@tribunal pause`,
  );
  expect(commands).toEqual([
    ...findingNumbers.slice(0, 30).map((findingNumber) => ({ name: "fix", findings: [findingNumber] })),
    { name: "pause" },
    { name: "overflow", ignoredCount: 3 },
  ]);
  expect(resolveCommand(commands.at(-1), {}, {})).toEqual({
    kind: "inquiry",
    response: expect.stringContaining("Repeat the last 3 in a new comment."),
  });
});
