import * as z from "zod";
import { parseConfigDocument } from "./config-document.ts";
import { parseGlobList } from "./front-matter.ts";
import type { ParsedRuleFile, Rule, RuleFile } from "./rule.ts";
import { buildScope } from "./scope.ts";

const pathInstructionSchema = z.object({
  path: z.string().transform(parseGlobList).pipe(z.array(z.string()).min(1)),
  instructions: z.union([z.string(), z.array(z.string()).transform((lines) => lines.join("\n"))]),
});

/** Reads only `reviews.path_instructions`. Other settings, such as `path_filters`, could hide a file from review. */
export function parseCodeRabbitRules({ path, file, directory, text }: RuleFile): ParsedRuleFile {
  const document = parseConfigDocument(path, text);
  const rules = document
    .readList(["reviews", "path_instructions"], pathInstructionSchema, "a path and instructions")
    .map(
      ({ item }): Rule => ({
        kind: "rule",
        id: `${path}#${item.path.join(",")}`,
        file,
        text: item.instructions.trim(),
        scope: buildScope(directory, item.path, "minimatch"),
      }),
    );
  return { rules, imports: [], omittedGuidance: document.parseErrors };
}
