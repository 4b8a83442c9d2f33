import { loadReviewInput } from "#/lib/cli/review-input/load-review-input.ts";
import type { ScopeOptions } from "#/lib/cli/review-input/target.ts";
import { formatBulletList, joinBlocks, replaceControlCharacters } from "#/lib/domain/markdown/markdown.ts";
import { listGuidanceLines } from "#/lib/domain/report/guidance-text.ts";
import { toPublicScope } from "#/lib/domain/report/public-scope.ts";
import { renderSections } from "#/lib/engine/brief/data-block.ts";
import { readEnvironment } from "#/lib/server/config/environment.ts";

export async function runContextCommand(
  args: string[],
  options: ScopeOptions & { format: "md" | "json" },
): Promise<void> {
  using input = await loadReviewInput(args, options, readEnvironment());
  const { brief, notices } = input;
  for (const notice of notices) console.error(`tribunal: ${replaceControlCharacters(notice)}`);
  const jsonOutput = {
    ...toPublicScope(brief.scope),
    spans: brief.spans,
    context: brief.context,
    parts: brief.parts,
  };
  const guidanceSection = renderSections([
    ["What was used (not sent to the model)", formatBulletList(listGuidanceLines(brief.scope.guidance))],
  ]);
  const text =
    options.format === "json"
      ? JSON.stringify(jsonOutput, null, 2)
      : replaceControlCharacters(joinBlocks([brief.context, ...brief.parts, guidanceSection]));
  process.stdout.write(`${text}\n`);
}
