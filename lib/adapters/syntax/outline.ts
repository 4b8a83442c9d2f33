import { hash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { findGrammar } from "./grammars.ts";
import { type ParseTimer, runInThread } from "./threads.ts";
import type { CodeDefinition, Outline } from "./types.ts";

export const EMPTY_OUTLINE: Outline = { definitions: [], calls: [] };

const MAX_CACHE_BYTES = 48 * 2 ** 20;

const outlineCache = new LRUCache<string, Outline>({
  maxSize: MAX_CACHE_BYTES,
  // The last term is the outline's entry in `lineIndexCache`, which has one element per line.
  sizeCalculation: ({ definitions, calls }) =>
    200 + 400 * definitions.length + 120 * calls.length + 8 * getLastLine(definitions),
});

export type OutlineOptions = {
  parseTimer?: ParseTimer;
  /** Another version of the file. The same job parses it incrementally, which is faster, and caches its definitions. */
  baseText?: string;
  /** If false, the outline that was cached for a `baseText` suffices. */
  needsCalls?: boolean;
};

/**
 * Returns the outline of `text`. It is cached by content, so a blob is parsed once whichever commit, index or working
 * tree contains it.
 */
export async function parseOutline(
  path: string,
  text: string,
  { parseTimer, baseText, needsCalls = true }: OutlineOptions = {},
): Promise<Outline> {
  const grammar = findGrammar(path);
  const computeCacheKey = (versionText: string): string =>
    `${grammar} ${hash("sha256", versionText, "base64")}`;
  const key = computeCacheKey(text);
  const cachedOutline = needsCalls ? outlineCache.get(key) : getCachedDefinitions(key);
  if (cachedOutline) return cachedOutline;

  const baseKey = baseText && computeCacheKey(baseText);
  const versions = baseKey && !getCachedDefinitions(baseKey) ? [text, baseText] : [text];
  const [outline, baseOutline] = await runInThread("outline", grammar, versions, parseTimer);
  // `baseText` may be the version that crashed the thread.
  if (!outline && versions.length > 1) return parseOutline(path, text, { parseTimer });
  outlineCache.set(key, outline ?? EMPTY_OUTLINE);
  if (baseOutline) outlineCache.set(`${baseKey} without calls`, baseOutline);
  return outline ?? EMPTY_OUTLINE;
}

function getCachedDefinitions(key: string): Outline | undefined {
  return outlineCache.get(key) ?? outlineCache.get(`${key} without calls`);
}

const lineIndexCache = new WeakMap<Outline, (CodeDefinition | undefined)[]>();

/** Returns the innermost function or type that contains `line`. */
export function findEnclosingDefinition(outline: Outline, line: number): CodeDefinition | undefined {
  return lineIndexCache.getOrInsertComputed(outline, indexDefinitionsByLine)[line];
}

/** Whether `line` is in the innermost function that contains the local `definition`. */
export function isInScope(definition: CodeDefinition, line: number, definitions: CodeDefinition[]): boolean {
  const enclosingFunction = definitions.findLast(
    (otherDefinition) =>
      otherDefinition !== definition &&
      otherDefinition.kind === "function" &&
      otherDefinition.start <= definition.start &&
      definition.end <= otherDefinition.end,
  );
  return !enclosingFunction || (enclosingFunction.start <= line && line <= enclosingFunction.end);
}

function indexDefinitionsByLine({ definitions }: Outline): (CodeDefinition | undefined)[] {
  const definitionsByLine = new Array(getLastLine(definitions) + 1);
  for (const definition of definitions)
    if (definition.kind !== "value") definitionsByLine.fill(definition, definition.start, definition.end + 1);
  return definitionsByLine;
}

function getLastLine(definitions: CodeDefinition[]): number {
  return definitions.reduce((lastLine, { end }) => Math.max(lastLine, end), 0);
}

export function getQualifiedName({ owner, name }: CodeDefinition): string {
  return owner === null || owner === name ? name : `${owner}.${name}`;
}

/** Returns whether the definition is a function without a body, as in an interface or a C header. */
export function isPrototype({ kind, end, headerEnd }: CodeDefinition): boolean {
  return kind === "function" && end === headerEnd;
}
