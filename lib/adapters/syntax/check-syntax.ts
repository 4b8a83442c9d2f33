import { findGrammar, type Grammar } from "./grammars.ts";
import { runInThread } from "./threads.ts";

export type SyntaxCheckResult = "valid" | "invalid" | "unknown";

const JSON_PATH_PATTERN = /\.jsonc?$/i;
const JSONC_PATH_PATTERN =
  /\.jsonc$|(?:^|\/)(?:[jt]sconfig[^/]*|\.eslintrc|\.?devcontainer|\.vscode\/[^/]+)\.json$/i;
const YAML_PATH_PATTERN = /\.ya?ml$/i;

/** Grammars lack new syntax, macros and templates, so an error counts only if `oldText` is null or parses. */
export async function hasNewSyntaxError(
  path: string,
  oldText: string | null,
  newText: string,
): Promise<boolean> {
  if ((await checkSyntax(path, newText)) !== "invalid") return false;
  return oldText === null || (await checkSyntax(path, oldText)) === "valid";
}

/** Returns "unknown" if no parser supports `path`, or if parsing `text` is aborted. */
export async function checkSyntax(path: string, text: string): Promise<SyntaxCheckResult> {
  const source = text.replace(/^\uFEFF/, "");
  if (JSON_PATH_PATTERN.test(path)) return checkJson(path, source);
  if (YAML_PATH_PATTERN.test(path)) return checkYaml(source);
  const grammar = findGrammar(path);
  return grammar ? checkWithGrammar(grammar, source) : "unknown";
}

async function checkWithGrammar(grammar: Grammar, source: string): Promise<SyntaxCheckResult> {
  // Some grammars require a trailing newline although their languages do not.
  const [hasError] = await runInThread("hasError", grammar, [`${source}\n`]);
  if (hasError === undefined) return "unknown";
  return hasError ? "invalid" : "valid";
}

async function checkJson(path: string, source: string): Promise<SyntaxCheckResult> {
  try {
    JSON.parse(source);
    return "valid";
  } catch {
    // With comments and trailing commas, JSON is still an expression of JavaScript.
    return JSONC_PATH_PATTERN.test(path) ? checkWithGrammar("javascript", `(${source}\n)`) : "invalid";
  }
}

async function checkYaml(source: string): Promise<SyntaxCheckResult> {
  const { parseAllDocuments } = await import("yaml");
  const errors = parseAllDocuments(source, { prettyErrors: false }).flatMap((document) => document.errors);
  if (errors.some((error) => error.code === "RESOURCE_EXHAUSTION")) return "unknown";
  return errors.length > 0 ? "invalid" : "valid";
}
