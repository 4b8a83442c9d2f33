import type { LineSpan } from "#/lib/adapters/syntax/types.ts";
import type { Codebase, SourceFile } from "./codebase.ts";
import { buildWholeRange, type SnippetCandidate, sortByScore } from "./snippet-candidate.ts";
import { isChangedCode, type TouchedFile } from "./touched-file.ts";
import { WHOLE_DEFINITION_WEIGHTS } from "./weights.ts";
import { hasWord, isTest } from "./words.ts";

type PrismaQuery = { modelName: string; text: string };
type DataModel = LineSpan & { path: string; name: string; fieldNames: string[] };

/** Captures the model of a Prisma Client query, as `order` in `prisma.order.findMany(`. */
const QUERY_PATTERN =
  /\.(\w+)\.(?:find(?:Many|First|Unique)\w*|(?:create|update|delete)(?:Many\w*)?|upsert|count|aggregate|groupBy)\(/;

/** Returns the Prisma models that the changed queries of `files` read or write. No import connects the two. */
export async function findDataModels(files: TouchedFile[], head: Codebase): Promise<SnippetCandidate[]> {
  const schemaPaths = (await head.listPaths()).filter((path) => path.endsWith(".prisma") && !isTest(path));
  const queries = schemaPaths.length > 0 ? files.flatMap(listChangedQueries) : [];
  if (queries.length === 0) return [];
  const models = (await Promise.all(schemaPaths.map(head.readFile))).flatMap(listModels);
  return [...new Set(queries.flatMap((query) => selectModel(query, models) ?? []))].map((model) => ({
    path: model.path,
    reason: `may define ${model.name}, which the diff queries`,
    relevance: 1,
    ranges: [buildWholeRange(model, WHOLE_DEFINITION_WEIGHTS.factor)],
  }));
}

/** Returns the queries whose call or arguments have a changed line. */
function listChangedQueries({ source, lines }: TouchedFile): PrismaQuery[] {
  const changedLines = isTest(source.path) ? [] : lines.filter(isChangedCode);
  return source.lines.flatMap((text, index) => {
    const modelName = QUERY_PATTERN.exec(text)?.[1];
    if (!modelName) return [];
    // The arguments end before the next line that is not indented deeper than the call.
    let end = index + 1;
    while ((source.lines[end]?.search(/\S/) ?? 0) > text.search(/\S/) || source.lines[end] === "") end++;
    const isChanged = changedLines.some(({ headLine }) => index < headLine && headLine <= end);
    return isChanged ? { modelName, text: source.lines.slice(index, end).join("\n") } : [];
  });
}

function listModels({ path, lines }: SourceFile): DataModel[] {
  return lines.flatMap((text, index) => {
    const name = /^model (\w+)/.exec(text)?.[1];
    if (!name) return [];
    const end = lines.indexOf("}", index) + 1;
    const fieldNames = lines.slice(index + 1, end).flatMap((line) => /^\s*(\w+)/.exec(line)?.[1] ?? []);
    return { path, name, start: index + 1, end, fieldNames };
  });
}

/** If several schemas define the model, returns the one with the most fields in the query, and then the longest. */
function selectModel({ modelName, text }: PrismaQuery, models: DataModel[]): DataModel | undefined {
  const scoredModels = models
    .filter(({ name }) => name.toLowerCase() === modelName.toLowerCase())
    .toSorted((a, b) => b.fieldNames.length - a.fieldNames.length)
    .map((model) => ({ model, score: model.fieldNames.filter((name) => hasWord(text, name)).length }));
  return sortByScore(scoredModels)[0]?.model;
}
