import { readdir, readFile, stat } from "node:fs/promises";
import { basename, dirname, extname, join, resolve } from "node:path";
import { type Document, isNode, LineCounter, parseDocument } from "yaml";
import type * as z from "zod";
import { findPasteError } from "#/lib/domain/policy/paste-error.ts";
import {
  commitCaseSchema,
  type EvalCase,
  isLocalRepository,
  localCaseSchema,
  martianCasesSchema,
} from "./case.ts";

/** Thrown for an invalid case file. The message has one line per error. */
export class CaseError extends Error {}

const CASE_FILE_PATTERN = /^[^.].*\.(?:ya?ml|jsonl?)$/i;
const BLANK_OR_COMMENT_PATTERN = /^\s*(?:$|#|\/\/)/;
const MAX_CASE_FILE_BYTES = 2 * 2 ** 20;

/**
 * Validates every case file under `paths` before any case runs, so that an invalid file is reported before any cost is
 * incurred.
 */
export async function readCases(paths: string[]): Promise<EvalCase[]> {
  const files = (await Promise.all(paths.map(listCaseFiles))).flat();
  const cases: EvalCase[] = [];
  for (const file of new Map(files.map((path) => [resolve(path), path])).values()) {
    if ((await stat(file)).size > MAX_CASE_FILE_BYTES) throw new CaseError(`${file} is over 2 MB`);
    cases.push(...parseCases(file, await readFile(file, "utf8")));
  }
  return cases;
}

async function listCaseFiles(path: string): Promise<string[]> {
  const stats = await stat(path).catch(() => null);
  if (!stats) throw new CaseError(`There is no file or directory "${path}"`);
  if (!stats.isDirectory()) return [path];
  const fileNames = (await readdir(path)).filter((name) => CASE_FILE_PATTERN.test(name)).toSorted();
  if (fileNames.length === 0) throw new CaseError(`There is no .yml, .json or .jsonl file in "${path}"`);
  return fileNames.map((name) => join(path, name));
}

/** A `.jsonl` file has one document on each line. A repository's directory is relative to `file`. */
export function parseCases(file: string, fileText: string): EvalCase[] {
  if (fileText.includes("\0") || fileText.includes("\uFFFD"))
    throw new CaseError(`${file} is not UTF-8 text; save it as UTF-8`);
  const text = fileText.replace(/\r\n?/g, "\n");
  const cases =
    extname(file).toLowerCase() === ".jsonl"
      ? text
          .split("\n")
          .flatMap((line, index) =>
            BLANK_OR_COMMENT_PATTERN.test(line) ? [] : parseDocumentCases(file, line, index),
          )
      : parseDocumentCases(file, text, 0);
  if (cases.length === 0) throw new CaseError(`${file} has no case`);
  return cases.map((evalCase) =>
    evalCase.kind === "commits" && isLocalRepository(evalCase.repo)
      ? { ...evalCase, repo: resolve(dirname(file), evalCase.repo) }
      : evalCase,
  );
}

/** The YAML parser also accepts JSON. `lineOffset` is the number of the file's lines before `text`. */
function parseDocumentCases(file: string, text: string, lineOffset: number): EvalCase[] {
  const lineCounter = new LineCounter();
  const formatPosition = (offset: number): string =>
    `${file}, line ${lineOffset + (lineCounter.linePos(offset).line || 1)}`;
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  const [yamlError] = [...document.errors, ...document.warnings];
  const pasteError = yamlError && findPasteError(text);
  if (pasteError) throw new CaseError(`${formatPosition(pasteError.offset)}: ${pasteError.message}`);
  if (yamlError)
    throw new CaseError(
      `${formatPosition(yamlError.pos[0])}: ${yamlError.code === "MULTIPLE_DOCS" ? "a second case starts here; move it to a separate file" : yamlError.message}`,
    );

  let documentValue: unknown;
  try {
    documentValue = document.toJS();
  } catch (error) {
    throw new CaseError(`${file}: ${(error as Error).message}`);
  }
  const parseResult = selectCaseSchema(documentValue, basename(file, extname(file))).safeParse(documentValue);
  if (parseResult.success) return parseResult.data;
  throw new CaseError(
    parseResult.error.issues
      .map((issue) => `${formatPosition(findNodeOffset(document, issue.path))}: ${describeIssue(issue)}`)
      .join("\n"),
  );
}

function selectCaseSchema(documentValue: unknown, name: string): z.ZodType<EvalCase[]> {
  if (Array.isArray(documentValue)) return martianCasesSchema;
  if (["repo", "base", "head"].some((key) => Object.hasOwn(documentValue ?? {}, key)))
    return commitCaseSchema.transform((parsedCase) => [parsedCase]);
  return localCaseSchema.transform((parsedCase) => [{ ...parsedCase, name }]);
}

function describeIssue(issue: z.core.$ZodIssue): string {
  const { message } = issue.code === "invalid_key" ? (issue.issues[0] ?? issue) : issue;
  return `${issue.path.join(" > ") || "the case"}: ${message}`;
}

/** Returns the offset of the node at `path`, or of its nearest existing ancestor. */
function findNodeOffset(document: Document, path: PropertyKey[]): number {
  if (path.length === 0) return 0;
  const node = document.getIn(path, true);
  return isNode(node) && node.range ? node.range[0] : findNodeOffset(document, path.slice(0, -1));
}
