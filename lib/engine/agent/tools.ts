import * as z from "zod";
import { isIgnorableGitError } from "#/lib/adapters/git/errors.ts";
import { renderFile } from "#/lib/domain/diff/render.ts";
import { truncateText } from "#/lib/engine/brief/data-block.ts";
import {
  formatNumberedLines,
  type MaskedRepository,
  readLines,
} from "#/lib/engine/brief/masked-repository.ts";
import { createEnumSchema } from "./json-schema.ts";
import { formatListing } from "./listing.ts";
import { renderDefinitions } from "./render-definitions.ts";
import { findReferences, searchCode } from "./search-code.ts";
import { defineTool, type Tool, ToolError } from "./tool.ts";

export const MAX_LINES_PER_READ = 400;
const TOOL_LIMITS = { resultCharacters: 24_000, fileCount: 300, commitCount: 10 };

const pathSchema = z.string().describe("From the repository's root");
const referencingPathSchema = z
  .string()
  .optional()
  .describe("A file that uses or defines the name. Its imports exclude other things with that name");
const searchPathSchema = z.string().optional().describe("A folder or file to stay within");

export const TOOL_INPUT_SCHEMAS = {
  read_file: z.object({
    path: pathSchema,
    start_line: z.int().optional(),
    end_line: z.int().optional(),
    side: createEnumSchema(["head", "base", "rules"]).optional(),
  }),
  search: z.object({ text: z.string().min(1), under: searchPathSchema, whole_word: z.boolean().optional() }),
  find_references: z.object({
    name: z.string().min(1),
    path: referencingPathSchema,
    under: searchPathSchema,
  }),
  find_definition: z.object({ name: z.string().min(1), path: referencingPathSchema }),
  list_files: z.object({ containing: z.string() }),
  read_diff: z.object({ path: pathSchema }),
  history: z.object({ path: pathSchema }),
};

/**
 * Creates the read-only tools, which are restricted to the two versions under review and the commit of the rule
 * files.
 */
export function createCodeTools(maskedRepository: MaskedRepository): Tool[] {
  return [
    defineTool({
      name: "read_file",
      description: `Reads up to ${MAX_LINES_PER_READ} numbered lines of a file, after the change (head, the default) or before it (base). Side rules has the maintainers' version of a guideline.`,
      input: TOOL_INPUT_SCHEMAS.read_file,
      async run({ path, start_line = 1, end_line = Number.POSITIVE_INFINITY, side = "head" }) {
        const lines = await readLines(maskedRepository, side, path);
        if (!lines) throw new ToolError(`There is no file ${path} on side ${side}. Try list_files.`);
        const start = Math.max(start_line, 1);
        if (end_line < start)
          throw new ToolError(`end_line ${end_line} cannot come before start_line ${start}.`);
        const visibleLines = lines.slice(start - 1, Math.min(end_line, start + MAX_LINES_PER_READ - 1));
        return `${formatNumberedLines(visibleLines, start)}\n[The file has ${lines.length} lines.]`;
      },
    }),
    defineTool({
      name: "search",
      description:
        'Finds the lines that contain a piece of text, after the change. Literal and case-sensitive, not a pattern. "12:" is a match and "12|" a line around it. Source comes before tests, and minified files are skipped.',
      input: TOOL_INPUT_SCHEMAS.search,
      run: ({ text, under: searchPath, whole_word }) =>
        searchCode(maskedRepository, { text, under: searchPath, isWholeWord: whole_word }),
    }),
    defineTool({
      name: "find_references",
      description: "Finds where an identifier is defined and used, after the change, by whole word.",
      input: TOOL_INPUT_SCHEMAS.find_references,
      run: (input) => findReferences(maskedRepository, input),
    }),
    defineTool({
      name: "find_definition",
      description: "Shows the source of a function, type or constant, after the change.",
      input: TOOL_INPUT_SCHEMAS.find_definition,
      run: ({ name, path }) => renderDefinitions(maskedRepository, name, path),
    }),
    defineTool({
      name: "list_files",
      description: "Lists the files whose path holds a piece of text, such as a folder or part of a name.",
      input: TOOL_INPUT_SCHEMAS.list_files,
      async run({ containing }) {
        const paths = (await maskedRepository.head.listFiles()).filter((path) => path.includes(containing));
        return formatListing(paths.slice(0, TOOL_LIMITS.fileCount), paths.length > TOOL_LIMITS.fileCount);
      },
    }),
    defineTool({
      name: "read_diff",
      description:
        "Shows the numbered diff of one changed file. For files outside the part that you were given, and for omitted old lines.",
      input: TOOL_INPUT_SCHEMAS.read_diff,
      async run({ path }) {
        const file = maskedRepository.change.find((file) => file.path === path || file.oldPath === path);
        if (!file) throw new ToolError(`${path} is not among the changed files that can be read.`);
        return renderFile({ ...file, hunks: file.hunks.map(({ isWhitespaceOnly, ...hunk }) => hunk) });
      },
    }),
    defineTool({
      name: "history",
      description: "Lists the latest commits that touched a file.",
      input: TOOL_INPUT_SCHEMAS.history,
      async run({ path }) {
        const commits = await maskedRepository.head.listHistory(path, TOOL_LIMITS.commitCount);
        return formatListing(
          commits.map(({ sha, date, subject }) => `${sha.slice(0, 8)} ${date} ${subject}`),
        );
      },
    }),
  ].map(wrapTool);
}

/** Truncates the output of `tool`, and returns git errors, such as for a path outside the repository, to the model. */
function wrapTool(tool: Tool): Tool {
  return {
    ...tool,
    run: (input) =>
      tool.run(input).then(
        (text) => truncateText(text, TOOL_LIMITS.resultCharacters),
        (error: unknown) => Promise.reject(isIgnorableGitError(error) ? new ToolError(error.message) : error),
      ),
  };
}
