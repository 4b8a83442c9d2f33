import { distance } from "fastest-levenshtein";
import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, type YAMLError } from "yaml";
import * as z from "zod";
import { explainIssue } from "./explain-issue.ts";
import { POLICY_FILE } from "./file-name.ts";
import { findPasteError } from "./paste-error.ts";
import { repositoryKeys } from "./repository-keys.ts";
import { type Policy, policySchema } from "./schema.ts";

const MAX_POLICY_CHARACTERS = 64_000;

export type PolicyProblem = { line: number; message: string };
export type ParsedPolicy = { ok: true; values: Partial<Policy> } | { ok: false; problems: PolicyProblem[] };

const SCHEMA_BY_AUTHOR_ROLE = {
  repository: z.strictObject(repositoryKeys).partial(),
  operator: policySchema.partial(),
};

export function parsePolicy(yamlText: string, authorRole: keyof typeof SCHEMA_BY_AUTHOR_ROLE): ParsedPolicy {
  if (yamlText.length > MAX_POLICY_CHARACTERS)
    return createParseFailure(1, `the file is over ${MAX_POLICY_CHARACTERS} characters long`);
  if (yamlText.includes("\0"))
    return createParseFailure(1, "the file is not UTF-8 text (possibly UTF-16); save it as UTF-8");

  const lineCounter = new LineCounter();
  const getLineNumber = (offset: number): number => lineCounter.linePos(offset).line;
  // Text copied from a web page can contain no-break spaces, which YAML does not treat as whitespace.
  const text = yamlText.replace(/\r\n?/g, "\n").replaceAll("\u00A0", " ");
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  const [syntaxError] = [...document.errors, ...document.warnings];
  const pasteError = syntaxError && findPasteError(text);
  if (pasteError) return createParseFailure(getLineNumber(pasteError.offset), pasteError.message);
  if (syntaxError) {
    const line = getLineNumber(syntaxError.pos[0]);
    return createParseFailure(line, explainSyntaxError(syntaxError, text.split("\n")[line - 1] ?? ""));
  }

  let rawPolicy: unknown;
  try {
    rawPolicy = document.toJS();
  } catch (error) {
    const aliasOffset = text.search(/(?<=[\s[,])\*/);
    return createParseFailure(
      getLineNumber(Math.max(aliasOffset, 0)),
      `${(error as Error).message}. ${QUOTE_HINT}`,
    );
  }

  const schema = SCHEMA_BY_AUTHOR_ROLE[authorRole];
  const parseResult = schema.safeParse(omitNullValues(rawPolicy, document), { reportInput: true });
  if (parseResult.success) return { ok: true, values: parseResult.data };
  const problems = parseResult.error.issues
    .flatMap((issue) => explainIssue(issue, Object.keys(schema.shape)))
    .map(({ path, message }) => ({ line: getLineNumber(findNodeOffset(document, path)), message }));
  return { ok: false, problems: problems.toSorted((a, b) => a.line - b.line) };
}

export function describeProblems(fileName: string, problems: PolicyProblem[]): string[] {
  return problems.map(({ line, message }) => `${fileName}, line ${line}: ${message}`);
}

/** Returns a warning if `paths` has no `POLICY_FILE`, but has a file with a similar name. */
export function describeMisnamedPolicyFile(paths: string[]): string | null {
  if (paths.includes(POLICY_FILE)) return null;
  const misnamedPath = paths.find((path) => {
    const name = path.replace(/^\.(github|config)\//, "").toLowerCase();
    return (
      !name.includes("/") &&
      /\.(ya?ml|json|toml|txt)$/.test(name) &&
      distance(getFileStem(name), "tribunal") <= 2
    );
  });
  return misnamedPath
    ? `${misnamedPath} is not read: the policy file is ${POLICY_FILE}, in the root directory.`
    : null;
}

const QUOTE_HINT = "Quote a value that starts with *, ! or @";

function explainSyntaxError({ code, message }: YAMLError, lineText: string): string {
  const botLogin = /(?<![\w"'@-])[\w-]+\[bot\]/.exec(lineText)?.[0];
  if (botLogin) return `a name with brackets needs quotes inside a list; write "${botLogin}"`;
  if (code === "MULTIPLE_DOCS") return "a second YAML document starts here; remove the --- line";
  if (code === "RESOURCE_EXHAUSTION") return "values are nested too deeply";
  const needsQuotes = ["BAD_ALIAS", "BAD_SCALAR_START", "TAG_RESOLVE_FAILED"].includes(code);
  return needsQuotes ? `${message}. ${QUOTE_HINT}` : message;
}

function getFileStem(name: string): string {
  return name.replace(/^[._]/, "").replace(/\..*$/, "");
}

/**
 * Removes the null values of `rawPolicy`, so that a key whose values are all commented out is unset. An explicit `null`
 * in `document` is retained if the key accepts it.
 */
function omitNullValues(rawPolicy: unknown, document: Document): unknown {
  if (typeof rawPolicy !== "object" || Array.isArray(rawPolicy)) return rawPolicy;
  const isAcceptedNull = (key: string): boolean => {
    const node = document.get(key, true);
    return (
      isScalar(node) &&
      Boolean(node.source) &&
      SCHEMA_BY_AUTHOR_ROLE.operator.safeParse({ [key]: null }).success
    );
  };
  return Object.fromEntries(
    Object.entries(rawPolicy ?? {}).filter(([key, value]) => value !== null || isAcceptedNull(key)),
  );
}

/** Returns the offset of the deepest node on `path`. A list index is skipped if the value is a scalar. */
function findNodeOffset(document: Document, path: PropertyKey[]): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const segment of path) {
    if (isMap(node)) {
      const pair = node.items.find(({ key }) => isScalar(key) && String(key.value) === segment);
      if (!pair || !isNode(pair.key)) continue;
      [node, offset] = [pair.value, pair.key.range?.[0] ?? offset];
    } else if (isNode(node) && "items" in node && typeof segment === "number") {
      node = node.items[segment];
      offset = (isNode(node) && node.range?.[0]) || offset;
    }
  }
  return offset;
}

function createParseFailure(line: number, message: string): ParsedPolicy {
  return { ok: false, problems: [{ line, message }] };
}
