import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runTribunal } from "#/test/support/production.ts";
import { type BenchmarkRow, buildBenchmarkRow } from "./harness/benchmark-row.ts";

type LineRange = { path: string; start: number; end: number };

/**
 * One line of the cases file. If `revert` is set, the edits to that path are excluded from the change. `need` specifies
 * whether all or any of the `evidence` ranges must be in the output.
 */
export type ContextCase = {
  repo: string;
  base: string;
  head: string;
  revert: string | null;
  need: "all" | "any";
  evidence: LineRange[];
};

const HIT_RATE_TARGETS = [
  { tokenBudget: 2_000, minHitRate: 0.85 },
  { tokenBudget: 8_000, minHitRate: 0.95 },
];

/** Measures how often `tribunal context` shows the lines outside the diff that reveal a change's defect. */
export async function measureContextCases({
  cases: casesPath,
  clones: clonesDirectory,
}: {
  cases?: string;
  clones?: string;
}): Promise<BenchmarkRow[]> {
  if (!casesPath || !clonesDirectory) return [];
  const allCases: ContextCase[] = readFileSync(casesPath, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const hitCounts = HIT_RATE_TARGETS.map(() => 0);
  for (const contextCase of allCases) {
    const directory = mkdtempSync(join(tmpdir(), "tribunal-case-"));
    try {
      const head = prepareCaseRepository(contextCase, clonesDirectory, directory);
      for (const [index, { tokenBudget }] of HIT_RATE_TARGETS.entries())
        hitCounts[index] += Number(
          isEvidenceVisible(
            contextCase,
            await loadContextSpans(tokenBudget, directory, contextCase.base, head),
          ),
        );
    } finally {
      rmSync(directory, { recursive: true, force: true });
    }
  }
  return HIT_RATE_TARGETS.map(({ tokenBudget, minHitRate }, index) =>
    buildBenchmarkRow(
      `evidence shown within ${tokenBudget} tokens, ${allCases.length} cases`,
      hitCounts[index] / allCases.length,
      "of cases",
      {
        atLeast: minHitRate,
      },
    ),
  );
}

/**
 * Creates a repository in `directory` that shares the objects of the clone in `clonesDirectory`, so the clone is never
 * modified. Returns the SHA of the new head commit.
 */
export function prepareCaseRepository(
  { repo, base, head, revert: revertedPath }: Pick<ContextCase, "repo" | "base" | "head" | "revert">,
  clonesDirectory: string,
  directory: string,
): string {
  const runGit = createGitRunner(directory);
  const cloneNames = [repo, `${repo.replace("/", "+")}/repo`, repo.split("/")[1]];
  const cloneDirectory = cloneNames.map((name) => join(clonesDirectory, name)).find(existsSync);
  if (!cloneDirectory) throw new Error(`${clonesDirectory} has no clone of ${repo}`);
  runGit("init", "--quiet");
  const objectsDirectory = createGitRunner(cloneDirectory)(
    "rev-parse",
    "--path-format=absolute",
    "--git-path",
    "objects",
  );
  writeFileSync(join(directory, ".git/objects/info/alternates"), `${objectsDirectory}\n`);

  runGit("read-tree", head);
  if (revertedPath) runGit("reset", "--quiet", "--no-refresh", base, "--", revertedPath);
  return runGit("commit-tree", "-p", base, "-m", "Change", runGit("write-tree", "--missing-ok"));
}

function isEvidenceVisible({ need: evidenceQuantifier, evidence }: ContextCase, spans: LineRange[]): boolean {
  const isVisible = ({ path, start, end }: LineRange) =>
    Array.from({ length: end - start + 1 }, (_, index) => start + index).every((lineNumber) =>
      spans.some((span) => span.path === path && span.start <= lineNumber && lineNumber <= span.end),
    );
  return evidenceQuantifier === "all" ? evidence.every(isVisible) : evidence.some(isVisible);
}

/**
 * Returns the spans that `tribunal context` prints for `base..head`. Throws if their text, measured independently,
 * exceeds `tokenBudget`.
 */
async function loadContextSpans(
  tokenBudget: number,
  directory: string,
  base: string,
  head: string,
): Promise<LineRange[]> {
  const rangeArguments = ["-C", directory, "--base", base, "--head", head];
  const { stdout, stderr } = await runTribunal([
    "context",
    ...rangeArguments,
    "--budget",
    `${tokenBudget}`,
    "--format",
    "json",
  ]);
  if (stdout === "") throw new Error(`tribunal context printed nothing for ${base}..${head}:\n${stderr}`);
  const spans: LineRange[] = JSON.parse(stdout).spans;
  const paths = [...new Set(spans.map(({ path }) => path))];
  const linesByPath = new Map(
    paths.map((path) => [path, createGitRunner(directory)("show", `${head}:${path}`).split(/\r?\n/)]),
  );
  const visibleLines = spans.flatMap(
    ({ path, start, end }) => linesByPath.get(path)?.slice(start - 1, end) ?? [],
  );
  if (visibleLines.join("\n").length > tokenBudget * 4)
    throw new Error(`The spans of ${head} exceed the budget of ${tokenBudget} tokens`);
  return spans;
}

function createGitRunner(cwd: string) {
  const identityArguments = ["-c", "user.name=Author", "-c", "user.email=author@example.com"];
  return (...args: string[]) =>
    execFileSync("git", [...identityArguments, ...args], {
      cwd,
      encoding: "utf8",
      maxBuffer: 2 ** 28,
    }).trimEnd();
}
