import { expect, test } from "vitest";
import { findCommentAnchor } from "#/lib/domain/diff/anchor.ts";
import { githubToken } from "#/test/adapters/secret-scanning/fakes.ts";
import { buildNumberedLines } from "#/test/domain/diff/changes.ts";
import { loadBrief } from "./load-brief.ts";

const SECRET_LINE = `token = "${githubToken}"\n`;

test("each kind of unread text file is scanned for secrets, and the brief contains no secret value", async () => {
  const paths = ["Gemfile.lock", "app.min.js", "docs/a.md", "gen/a.ts", "vendor/a.go"];
  const { brief } = await loadBrief({
    baseFiles: {
      ".gitattributes": "gen/** linguist-generated\n",
      "app.min.js": "1\n",
      "vendor/modules.txt": "",
    },
    headFiles: Object.fromEntries(paths.map((path) => [path, SECRET_LINE])),
    policy: { ignore_paths: ["docs/**"] },
  });

  expect(brief.parts).toEqual([]);
  expect(brief.evidence.map(({ location }) => location.path)).toEqual(paths);
  expect(JSON.stringify(brief)).not.toContain(githubToken);
});

test("secrets after the first 20 are combined into one claim that lists their files", async () => {
  const paths = Array.from({ length: 23 }, (_, index) => `config-${index + 10}.py`);
  const { brief } = await loadBrief({
    headFiles: Object.fromEntries(paths.map((path) => [path, SECRET_LINE])),
  });

  expect(brief.evidence).toHaveLength(21);
  expect(brief.evidence[20].title).toBe("The change commits 3 more possible secrets");
  expect(brief.evidence[20].evidence.match(/config-\d+\.py/g)).toEqual(paths.slice(20));
});

test("a file renamed from an unread path has no comment anchors, because GitHub shows only the rename", async () => {
  const { maskedRepository } = await loadBrief({
    baseFiles: { "docs/a.ts": buildNumberedLines(40) },
    headFiles: { "docs/a.ts": null, "src/a.ts": buildNumberedLines(40) },
    policy: { ignore_paths: ["docs/**"] },
  });

  expect(maskedRepository.change).toMatchObject([{ path: "src/a.ts", hunks: [{ newLineCount: 40 }] }]);
  expect(
    findCommentAnchor(maskedRepository.change, { path: "src/a.ts", side: "head", start: 20, end: 20 }),
  ).toBeNull();
});
