// Node runs this directory unbundled in tests, so its value imports are relative and have an extension.
import { parentPort } from "node:worker_threads";
import type { Node } from "web-tree-sitter";
import type { Grammar } from "#/lib/adapters/syntax/grammars.ts";
import type { ParseJob, TaskResults } from "#/lib/adapters/syntax/types.ts";
import { startCpuTimer } from "./cpu-timer.ts";
import { findMultilineLiterals } from "./literals.ts";
import { readTrees } from "./parser.ts";
import { buildOutlineFromText } from "./text-outline.ts";
import { buildOutlineFromTree } from "./tree-outline.ts";

/** These grammars are used only for syntax checks. The text heuristics produce an equally good outline. */
const TEXT_OUTLINE_GRAMMARS = new Set<Grammar | undefined>(["bash", "css", "ini", "powershell"]);

/** Error recovery can be slow even on short input. The outline timeout is shorter because it has a text fallback. */
const PARSE_TIMEOUT_MS_BY_TASK = { hasError: 5_000, outline: 1_500, multilineLiterals: 1_500 };

async function runTask({
  task,
  grammar,
  versions,
}: ParseJob): Promise<(TaskResults[ParseJob["task"]] | undefined)[]> {
  const parseVersions = async <T>(
    readTree: (root: Node, text: string, index: number) => T,
  ): Promise<(T | undefined)[]> =>
    grammar ? readTrees(grammar, versions, PARSE_TIMEOUT_MS_BY_TASK[task], readTree) : [];
  if (task === "hasError") return parseVersions((root) => root.hasError);
  if (task === "multilineLiterals") return parseVersions(findMultilineLiterals);
  // Reading the calls is the slowest part of an outline, and a base's calls are never used.
  const outlines = TEXT_OUTLINE_GRAMMARS.has(grammar)
    ? []
    : await parseVersions((root, text, index) => buildOutlineFromTree(root, text, { hasCalls: index === 0 }));
  return versions.map((text, index) => outlines[index] ?? buildOutlineFromText(text));
}

// An exception terminates the thread, because a crashed parser may have corrupt state.
parentPort?.on("message", async (job: ParseJob) => {
  const getCpuMs = startCpuTimer();
  const versionResults = await runTask(job);
  parentPort?.postMessage({ results: versionResults, cpuMs: getCpuMs() });
});
