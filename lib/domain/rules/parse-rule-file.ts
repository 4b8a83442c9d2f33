import { parseFrontMatter } from "./front-matter.ts";
import { markInvalid } from "./guidance.ts";
import type { RuleFormat } from "./locate.ts";
import { parseCodeRabbitRules } from "./parse-coderabbit.ts";
import { parseGreptileRules } from "./parse-greptile.ts";
import { listImports, parseMarkdownRules } from "./parse-markdown.ts";
import type { ParsedRuleFile, RuleFile, RuleImport } from "./rule.ts";

/** Does not throw on invalid content. Parse errors are returned in `omittedGuidance`, with their line numbers. */
export function parseRuleFile(ruleFile: RuleFile, format: RuleFormat): ParsedRuleFile {
  return parseTextFile(ruleFile, (file) => {
    if (format === "coderabbit") return parseCodeRabbitRules(file);
    return format === "greptile" ? parseGreptileRules(file) : parseMarkdownRules(file, format);
  });
}

/** An imported file has the scope of its importer, regardless of its own front matter. */
export function parseImportedFile(
  ruleFile: RuleFile,
  { scope, isOnDemand, isReference, description }: RuleImport,
): ParsedRuleFile {
  return parseTextFile(ruleFile, (textFile) => {
    const { file, text } = textFile;
    const isMarkdown = /\.mdc?$/i.test(file);
    const content = (isMarkdown && parseFrontMatter(text)) || { body: text, bodyLine: 1 };
    return {
      rules: [
        {
          kind: "rule_file",
          id: file,
          file,
          text: content.body.trim(),
          scope,
          isOnDemand,
          isReference,
          description,
        },
      ],
      imports: isMarkdown ? listImports(textFile, content, scope) : [],
      omittedGuidance: [],
    };
  });
}

function parseTextFile(ruleFile: RuleFile, parseFile: (file: RuleFile) => ParsedRuleFile): ParsedRuleFile {
  if (ruleFile.text.includes("\0"))
    return {
      rules: [],
      imports: [],
      omittedGuidance: [markInvalid(ruleFile.path, 1, "the file is not UTF-8 text")],
    };
  return parseFile({ ...ruleFile, text: ruleFile.text.replace(/\r\n?/g, "\n").replaceAll("\u00A0", " ") });
}
