import type { Grammar } from "./grammars.ts";

/** A 1-based, inclusive line range. */
export type LineSpan = { start: number; end: number };

/** The minimum and maximum argument count of a function. */
export type Arity = { min: number; max: number };

export type CodeDefinition = LineSpan & {
  /** A constructor has the name of its type, which is the name that callers use. */
  name: string;
  kind: "function" | "type" | "value";
  /** The name of the enclosing type or object. */
  owner: string | null;
  /** Whether the definition is inside a function, and so is inaccessible to other files. */
  isLocal: boolean;
  nameLine: number;
  /** The last line before the body. */
  headerEnd: number;
  /** The header without whitespace, for comparing two versions. */
  signature: string;
  arity: Arity | null;
};

/** `argumentCount` is null if the syntax does not determine it, as with a spread argument. */
export type CallSite = LineSpan & { name: string; nameLine: number; argumentCount: number | null };

/** Both lists are in source order, so a definition precedes its nested definitions. */
export type Outline = {
  definitions: CodeDefinition[];
  calls: CallSite[];
  /** Set if the outline comes from text heuristics, which name owners differently from a syntax tree. */
  isFromText?: true;
};

export type TaskResults = { hasError: boolean; outline: Outline; multilineLiterals: LineSpan[] };

/** The message that a worker thread receives. `versions` are revisions of one file, each with a result in the reply. */
export type ParseJob = { task: keyof TaskResults; grammar: Grammar | undefined; versions: string[] };
