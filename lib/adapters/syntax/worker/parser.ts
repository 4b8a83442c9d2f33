import { createRequire } from "node:module";
import { Language, type Node, Parser, type Tree } from "web-tree-sitter";
import type { Grammar } from "#/lib/adapters/syntax/grammars.ts";
import { startCpuTimer } from "./cpu-timer.ts";
import { computeTextEdits } from "./text-edits.ts";

const initializationPromise = Parser.init();
const parsersByGrammar = new Map<Grammar, Parser>();

/**
 * Parses `versions` of one file in order, each incrementally from the previous one, and passes each syntax tree to
 * `readTree`. No node may outlive that call. The result of a version is undefined if parsing it takes over `timeoutMs`
 * of CPU time.
 */
export async function readTrees<T>(
  grammar: Grammar,
  versions: string[],
  timeoutMs: number,
  readTree: (root: Node, text: string, index: number) => T,
): Promise<(T | undefined)[]> {
  const parser = parsersByGrammar.get(grammar) ?? (await loadParser(grammar));
  parsersByGrammar.set(grammar, parser);

  let tree = null as Tree | null;
  try {
    return versions.map((text, index) => {
      const previousTree = tree;
      if (previousTree)
        for (const edit of computeTextEdits(versions[index - 1] ?? "", text)) previousTree.edit(edit);
      tree = parser.parse(text, previousTree, { progressCallback: createTimeoutCheck(timeoutMs) });
      // Without a reset, the next parse would resume the one that timed out.
      if (!tree) parser.reset();
      previousTree?.delete();
      return tree ? readTree(tree.rootNode, text, index) : undefined;
    });
  } finally {
    tree?.delete();
  }
}

/**
 * Counts CPU time, so that a result does not depend on the machine's load. Wall-clock time is checked first, because it
 * is cheaper to read.
 */
function createTimeoutCheck(timeoutMs: number): () => boolean {
  const deadline = Date.now() + timeoutMs;
  const getCpuMs = startCpuTimer();
  return () => Date.now() > deadline && getCpuMs() > timeoutMs;
}

async function loadParser(grammar: Grammar): Promise<Parser> {
  await initializationPromise;
  const wasmPath = createRequire(import.meta.url).resolve(
    `@vscode/tree-sitter-wasm/wasm/tree-sitter-${grammar}.wasm`,
  );
  return new Parser().setLanguage(await Language.load(wasmPath));
}
