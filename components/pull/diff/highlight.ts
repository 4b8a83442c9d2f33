import type { Syntax } from "refractor/core";
import type { HunkResponse, LineResponse } from "#/lib/server/api/routers/pulls/code/hunks.ts";

/** `types` is ordered from innermost to outermost. */
export type SyntaxToken = { text: string; types: string[] };

type SyntaxTree = ReturnType<typeof import("refractor/core").refractor.highlight>;

/** Each grammar is a separate chunk, loaded on first use. */
const GRAMMAR_LOADERS: [fileExtensions: string, loadGrammar: () => Promise<{ default: Syntax }>][] = [
  ["ts mts cts", () => import("refractor/typescript")],
  ["tsx", () => import("refractor/tsx")],
  ["js mjs cjs jsx", () => import("refractor/jsx")],
  ["json jsonc", () => import("refractor/json")],
  ["py pyi", () => import("refractor/python")],
  ["go", () => import("refractor/go")],
  ["rs", () => import("refractor/rust")],
  ["java", () => import("refractor/java")],
  ["kt kts", () => import("refractor/kotlin")],
  ["scala", () => import("refractor/scala")],
  ["cs", () => import("refractor/csharp")],
  ["c h", () => import("refractor/c")],
  ["cc cpp cxx hpp", () => import("refractor/cpp")],
  ["swift", () => import("refractor/swift")],
  ["rb gemfile rakefile", () => import("refractor/ruby")],
  ["php", () => import("refractor/php")],
  ["ex exs", () => import("refractor/elixir")],
  ["dart", () => import("refractor/dart")],
  ["sh bash zsh", () => import("refractor/bash")],
  ["sql", () => import("refractor/sql")],
  ["css", () => import("refractor/css")],
  ["scss", () => import("refractor/scss")],
  ["html xml svg vue svelte", () => import("refractor/markup")],
  ["md mdx", () => import("refractor/markdown")],
  ["yml yaml", () => import("refractor/yaml")],
  ["toml", () => import("refractor/toml")],
  ["tf hcl", () => import("refractor/hcl")],
  ["graphql gql", () => import("refractor/graphql")],
  ["proto", () => import("refractor/protobuf")],
  ["dockerfile", () => import("refractor/docker")],
  ["makefile mk", () => import("refractor/makefile")],
];

const TOKEN_TYPES_BY_CLASS = {
  "text-muted": "comment prolog doctype",
  "text-merged": "keyword important atrule tag title",
  "text-success": "string char regex attr-value url",
  "text-warning": "number boolean constant symbol attr-name",
  "text-accent": "function class-name builtin property selector key",
};

const CLASS_BY_TOKEN_TYPE = new Map(
  Object.entries(TOKEN_TYPES_BY_CLASS).flatMap(([colorClass, types]) =>
    types.split(" ").map((type) => [type, colorClass]),
  ),
);

export function getTokenColorClass(types: SyntaxToken["types"]): string | undefined {
  return types.map((type) => CLASS_BY_TOKEN_TYPE.get(type)).find(Boolean);
}

/** Returns tokens indexed by hunk and line, or null if the language of `path` is unknown. */
export async function highlightHunks(path: string, hunks: HunkResponse[]): Promise<SyntaxToken[][][] | null> {
  const fileExtension = path.toLowerCase().split(/[./]/).at(-1) ?? "";
  const loadGrammar = GRAMMAR_LOADERS.find(([fileExtensions]) =>
    fileExtensions.split(" ").includes(fileExtension),
  )?.[1];
  if (!loadGrammar) return null;
  const [{ refractor }, { default: grammar }] = await Promise.all([import("refractor/core"), loadGrammar()]);
  refractor.register(grammar);

  // Each side is tokenized as one text, because a string or a comment can span lines.
  return hunks.map(({ lines }) => {
    const tokensByDiffLine = new Map<LineResponse, SyntaxToken[]>();
    for (const excludedLineKind of ["added", "removed"]) {
      const sideLines = lines.filter(({ kind }) => kind !== excludedLineKind);
      const tree = refractor.highlight(sideLines.map(({ text }) => text).join("\n"), grammar.displayName);
      const tokensByLine = splitTokensByLine(flattenTokens(tree.children, []));
      for (const [index, line] of sideLines.entries()) tokensByDiffLine.set(line, tokensByLine[index] ?? []);
    }
    return lines.map((line) => tokensByDiffLine.get(line) ?? []);
  });
}

function flattenTokens(nodes: SyntaxTree["children"], types: string[]): SyntaxToken[] {
  return nodes.flatMap((node) => {
    if (node.type === "text") return { text: node.value, types };
    if (node.type !== "element") return [];
    return flattenTokens(node.children, [...[node.properties.className].flat().map(String), ...types]);
  });
}

function splitTokensByLine(tokens: SyntaxToken[]): SyntaxToken[][] {
  const lines: SyntaxToken[][] = [[]];
  for (const { text, types } of tokens) {
    for (const [index, segment] of text.split("\n").entries()) {
      if (index > 0) lines.push([]);
      if (segment) lines.at(-1)?.push({ text: segment, types });
    }
  }
  return lines;
}
