import { styleText } from "node:util";
import type { ReviewReport } from "#/lib/domain/report/report.ts";
import { toAnnotations } from "#/lib/domain/report/to-annotations.ts";
import { toJson } from "#/lib/domain/report/to-json.ts";
import { toMarkdown } from "#/lib/domain/report/to-markdown.ts";
import { toSarif } from "#/lib/domain/report/to-sarif.ts";
import { type MaskedRepository, readLines } from "#/lib/engine/brief/masked-repository.ts";
import { renderTerminalReport } from "./terminal-text.ts";

export const REPORT_FORMATS = {
  md: toMarkdown,
  json: toJson,
  sarif: toSarif,
  text: toText,
  github: toAnnotations,
};

async function toText(report: ReviewReport, maskedRepository: MaskedRepository): Promise<string> {
  const findings = report.findings
    .filter(({ disposition }) => disposition === "kept")
    .map(async (finding) => ({
      ...finding,
      reviewers: finding.sources.map(({ raisedBy }) => raisedBy),
      fileLines: await readLines(maskedRepository, finding.location.side, finding.location.path),
      footer: finding.committable ? "A suggestion is available for --apply." : null,
    }));
  return renderTerminalReport(report, await Promise.all(findings), styleText);
}
