import { hash } from "node:crypto";
import { describeUnreadReason } from "#/lib/domain/diff/unread-reason.ts";
import { listKeptFindings } from "#/lib/domain/findings/finding.ts";
import { DEFAULT_SEVERITY_BY_CATEGORY } from "#/lib/domain/findings/severity.ts";
import { renderFindingExplanation } from "./finding-text.ts";
import type { ReportedFinding, ReviewReport } from "./report.ts";

const LEVEL_BY_SEVERITY = { P0: "error", P1: "warning", P2: "note" };

export function toSarif({ findings, failures, verdict, decision, override, scope }: ReviewReport): string {
  const keptFindings = listKeptFindings(findings);
  const rules = [...new Set(keptFindings.map(({ category }) => category))].map((category) => ({
    id: category,
    shortDescription: { text: category.replaceAll("_", " ") },
    fullDescription: { text: `Tribunal's panel classed this finding as: ${category.replaceAll("_", " ")}.` },
    help: {
      text: "A model reported this finding. Its message gives the evidence and a fix. Verify it against the code.",
    },
    defaultConfiguration: { level: LEVEL_BY_SEVERITY[DEFAULT_SEVERITY_BY_CATEGORY[category]] },
  }));
  const invocation = {
    executionSuccessful: verdict !== "INCOMPLETE",
    toolExecutionNotifications: [
      ...failures.map(({ role, reason }) => ({
        level: "error",
        message: { text: `${role}: ${reason}` },
      })),
      ...scope.files.flatMap(({ path, reason }) =>
        reason
          ? { level: "note", message: { text: `Not read: ${path} (${describeUnreadReason(reason)})` } }
          : [],
      ),
    ],
  };
  const run = {
    tool: { driver: { name: "Tribunal", rules } },
    invocations: [invocation],
    results: keptFindings.map(toSarifResult),
    properties: { verdict, decision, reviewed: scope.files.some(({ read }) => read), override },
  };
  return `${JSON.stringify({ $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] }, null, 2)}\n`;
}

function toSarifResult(finding: ReportedFinding): object {
  const { path, side, start, end } = finding.location;
  // SARIF line numbers refer to the head, and GitHub requires a region, so any other finding is reported at line 1.
  const region =
    side === "head" && start > 0 ? { startLine: start, endLine: end } : { startLine: 1, endLine: 1 };
  const uri = path.split("/").map(encodeURIComponent).join("/");
  return {
    ruleId: finding.category,
    level: LEVEL_BY_SEVERITY[finding.severity],
    message: {
      text: `${finding.title}\n${finding.claim}\nFix: ${finding.fix}`,
      markdown: renderFindingExplanation(finding),
    },
    locations: [{ physicalLocation: { artifactLocation: { uri }, region } }],
    // GitHub's upload action adds the hash of the line, by which it tracks an alert across commits.
    partialFingerprints: {
      "tribunal/v1": hash("sha256", JSON.stringify([path, finding.category, finding.title])),
    },
  };
}
