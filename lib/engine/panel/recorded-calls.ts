import type * as z from "zod";
import type { CodeLocation } from "#/lib/domain/diff/change.ts";
import type { ToolCall } from "#/lib/engine/agent/record-tool-calls.ts";
import { ToolError } from "#/lib/engine/agent/tool.ts";
import { createCodeTools, MAX_LINES_PER_READ, TOOL_INPUT_SCHEMAS } from "#/lib/engine/agent/tools.ts";
import type { MaskedRepository } from "#/lib/engine/brief/masked-repository.ts";
import { findDefinitionRanges, runSearch } from "./code-queries.ts";
import type { MentionMatcher } from "./mentions.ts";

/** The code of a result is in `ranges`, so that no line is repeated. `summary` is the rest of the result. */
export type ReplayResult = { ranges: CodeLocation[]; summary?: string };

/** The arguments that identify what a tool looks up. The keys are the parameter names in `TOOL_INPUT_SCHEMAS`. */
type LookupArguments = { name?: string; text?: string; containing?: string; path?: string; side?: string };

const SCHEMAS_BY_TOOL_NAME = new Map<string, z.ZodType<LookupArguments>>(Object.entries(TOOL_INPUT_SCHEMAS));

export function removeDuplicateCalls(calls: ToolCall[]): ToolCall[] {
  return [...new Map(calls.map((call) => [JSON.stringify(call), call])).values()];
}

/**
 * `path` counts only for a call without a search term, because otherwise it only narrows the search. A rule file
 * always counts, because a finding can depend on it without naming it.
 */
export function isCallRelevant(call: ToolCall, mentions: MentionMatcher): boolean {
  const {
    name,
    text,
    containing: pathSubstring,
    path,
    side,
  } = SCHEMAS_BY_TOOL_NAME.get(call.name)?.safeParse(call.input).data ?? {};
  if (side === "rules") return true;
  const term = name?.match(/\w+/g)?.at(-1) ?? text ?? pathSubstring;
  return term === undefined ? path !== undefined && mentions.hasPath(path) : mentions.hasTerm(term);
}

/** Returns null unless `call` is a valid `read_file` call for the head or the base. */
export function parseReadRange(call: ToolCall): CodeLocation | null {
  const input = call.name === "read_file" && TOOL_INPUT_SCHEMAS.read_file.safeParse(call.input).data;
  if (!input) return null;
  const { path, side = "head", start_line: start = 1, end_line = Number.POSITIVE_INFINITY } = input;
  if (side === "rules") return null;
  return { path, side, start, end: Math.min(end_line, start + MAX_LINES_PER_READ - 1) };
}

/** Runs `call` again. The result is empty if `call` is invalid. */
export async function replayToolCall(
  maskedRepository: MaskedRepository,
  call: ToolCall,
): Promise<ReplayResult> {
  const readRange = parseReadRange(call);
  if (readRange) return { ranges: [readRange] };
  const definitionInput =
    call.name === "find_definition" && TOOL_INPUT_SCHEMAS.find_definition.safeParse(call.input).data;
  if (definitionInput)
    return {
      ranges: await findDefinitionRanges(maskedRepository, definitionInput.name, definitionInput.path),
    };
  const searchInput = call.name === "search" && TOOL_INPUT_SCHEMAS.search.safeParse(call.input).data;
  if (searchInput) {
    const { text, under: searchPath, whole_word: isWholeWord } = searchInput;
    return (
      (await runSearch(
        maskedRepository,
        { text, under: searchPath, isWholeWord },
        { shouldIncludeIgnoredFiles: true },
      )) ?? {
        ranges: [],
      }
    );
  }

  const toolOutput = await createCodeTools(maskedRepository)
    .find((tool) => tool.name === call.name)
    ?.run(call.input)
    .catch((error: unknown) => (error instanceof ToolError ? undefined : Promise.reject(error)));
  return {
    ranges: [],
    summary: toolOutput && `=== ${call.name} ${JSON.stringify(call.input)}\n${toolOutput}`,
  };
}
