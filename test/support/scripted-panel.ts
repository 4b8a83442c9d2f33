import type { Reviewer } from "#/lib/domain/findings/finding.ts";
import {
  DEFAULT_SEVERITY_BY_CATEGORY,
  type FindingCategory,
  type Severity,
} from "#/lib/domain/findings/severity.ts";
import type { ModelScript, ScriptControls, ScriptedReply } from "#/test/fakes/model/index.ts";
import { type ParsedModelRequest, parseModelRequest } from "./parse-model-request.ts";
import { type FeedbackScript, findScriptedFixerReply } from "./scripted-fixer.ts";
import { addThinkingTokens, findToolCallReply, type UsageProfile } from "./usage-profile.ts";

type ThreadMessage = { author: string; maintainer: boolean; text: string }; // Keys match the recheck prompt.

/** A defect that the scripted panel reports on the first changed line that contains `snippet`. */
export type SeededDefect = {
  snippet: string;
  title: string;
  category: FindingCategory;
  reviewer?: Reviewer;
  /** Set to "base" if `snippet` is on a deleted line. */
  side?: "base";
  /** Overrides fields of the model's finding, such as `claim`, `suggestion` or `end_line`. */
  finding?: object;
  critic?: { opinion?: "rejected" | "downgraded"; severity?: Severity; reason?: string };
  judge?: {
    outcome?: "drop" | "note";
    severity?: Severity;
    duplicateOf?: string; // The title of the finding that this finding duplicates.
    amended?: object; // The finding's text fields that the judge rewrites.
    quote?: string;
    reason?: string;
  };
  /** Overrides fields of the recheck. Its default status is `open` if the code contains `snippet`, else `fixed`. */
  getRecheckOverrides?(messages: ThreadMessage[]): object | undefined;
};

export type PanelScript = {
  defects: SeededDefect[];
  /** Handoff notes from the performance reviewer. The critic confirms those that have a defect. */
  handoffs: { note: string; defect?: SeededDefect }[];
  feedbackScripts: FeedbackScript[];
  answerQuestion(question: string): string;
  describeChange(request: ParsedModelRequest): { walkthrough: string; positives: string[] };
  /** The thinking tokens and tool turns to simulate for each role. If null, roles reply immediately. */
  usage: UsageProfile | null;
  /** Replaces or delays the scripted reply. If it returns undefined, the scripted reply is used. */
  interceptRequest(
    request: ParsedModelRequest,
    controls: ScriptControls,
  ): ScriptedReply | undefined | Promise<ScriptedReply | undefined>;
};

export const EMPTY_REVIEW = {
  kind: "review",
  opinions: [],
  findings: [],
  handoff_notes: [],
  positives: [],
  walkthrough: "",
};

const EMPTY_AMENDMENT = { title: "", claim: "", evidence: "", assumptions: "", fix: "" };

/** Creates a panel with scripted replies, for testing the pipeline and not review quality. */
export function createScriptedPanel(
  overrides: Partial<PanelScript> = {},
): PanelScript & { script: ModelScript } {
  const panel: PanelScript & { script: ModelScript } = {
    defects: [],
    handoffs: [],
    feedbackScripts: [],
    answerQuestion: () => "",
    describeChange: () => ({
      walkthrough: "A scripted account of the change.",
      positives: ["The change is easy to follow."],
    }),
    usage: null,
    interceptRequest: () => undefined,
    ...overrides,
    script: async (rawRequest, controls) => {
      const request = parseModelRequest(rawRequest);
      const buildResponse =
        { critic: buildCriticResponse, judge: buildJudgeResponse, recheck: buildRecheckResponse }[
          request.role
        ] ?? buildReviewResponse;
      const { usage } = panel;
      const reply = (await panel.interceptRequest(request, controls)) ??
        findScriptedFixerReply(panel.feedbackScripts, request) ??
        (usage && findToolCallReply(usage, request)) ?? { json: { answer: buildResponse(panel, request) } };
      return usage ? addThinkingTokens(reply, usage, request) : reply;
    },
  };
  return panel;
}

function buildReviewResponse(
  { defects, handoffs, describeChange }: PanelScript,
  request: ParsedModelRequest,
) {
  const { walkthrough, positives } = describeChange(request);
  const reviewerDefects = defects.filter(({ reviewer = "robustness" }) => request.fields.includes(reviewer));
  return {
    ...EMPTY_REVIEW,
    findings: reviewerDefects.flatMap((defect) => findDefectFinding(defect, request) ?? []),
    handoff_notes: request.fields.includes("performance") ? handoffs.map(({ note }) => note) : [],
    positives: request.fields.includes("standards") ? positives : [],
    walkthrough: request.assignment.includes("walkthrough") ? walkthrough : "",
  };
}

function findDefectFinding(
  { snippet, title, category, side, finding }: SeededDefect,
  { lines }: ParsedModelRequest,
) {
  const line = lines.find(
    (diffLine) => diffLine.isChanged && diffLine.side === (side ?? "head") && diffLine.text.includes(snippet),
  );
  if (!line) return null;
  return {
    path: line.path,
    side: line.side,
    start_line: line.number,
    end_line: line.number,
    line_text: line.text,
    evidence: `The line holds \`${snippet}\`.`,
    assumptions: "",
    claim: `${title}.`,
    confidence: "high",
    category,
    severity: DEFAULT_SEVERITY_BY_CATEGORY[category],
    title,
    fix: "Write it another way.",
    suggestion: null,
    ...finding,
  };
}

function buildCriticResponse(panel: PanelScript, request: ParsedModelRequest) {
  const handoffNotes = request.listSectionEntries("Handoff notes").map(({ number, note }) => {
    const defect = panel.handoffs.find((handoff) => handoff.note === note)?.defect;
    return { number, finding: defect && findDefectFinding(defect, request) };
  });
  return {
    ...EMPTY_REVIEW,
    kind: "critique",
    opinions: [
      ...request.listSectionEntries("Findings to test").map(({ number, title, severity }) => ({
        number,
        reason: "The critic checked the callers.",
        opinion: "upheld",
        severity,
        ...findDefectByTitle(panel, title)?.critic,
      })),
      ...handoffNotes.map(({ number, finding }) => ({
        number,
        reason: "The critic followed it up.",
        opinion: finding ? "upheld" : "rejected",
        severity: finding?.severity ?? "P2",
      })),
    ],
    findings: handoffNotes.flatMap(({ number, finding }) =>
      finding ? { ...finding, note_number: number } : [],
    ),
  };
}

function buildJudgeResponse(panel: PanelScript, request: ParsedModelRequest) {
  const findings = request.listSectionEntries("Findings to rule on");
  const previousFindings = [...request.context.matchAll(/^F-(\d+) \(\w+\) .*?: (.*?)\. /gm)].map(
    ([, number, title]) => ({ number: Number(number), title }),
  );
  const duplicateCandidates = [
    ...previousFindings,
    ...findings,
    ...request.listSectionEntries("Findings that are ruled on elsewhere"),
  ];
  return {
    kind: "rulings",
    rulings: findings.map(({ number, title, severity }) => {
      const defect = findDefectByTitle(panel, title);
      const { duplicateOf, quote, amended: amendment, ...ruling } = defect?.judge ?? {};
      const line = request.lines.find(
        ({ text, side }) => text.includes(defect?.snippet ?? "") && side === (defect?.side ?? "head"),
      );
      return {
        number,
        citations: line
          ? [{ path: line.path, side: line.side, line: line.number, quote: quote ?? line.text }]
          : [],
        reason: "The judge read the line.",
        outcome: "keep",
        severity,
        duplicate_of:
          duplicateCandidates.find((candidate) => candidate.title === duplicateOf)?.number ?? null,
        amended: amendment ? { ...EMPTY_AMENDMENT, ...amendment } : null,
        suggestion_holds: true,
        ...ruling,
      };
    }),
  };
}

function buildRecheckResponse(panel: PanelScript, request: ParsedModelRequest) {
  const newBotMessages = request.listSectionEntries("New messages to Tribunal");
  return {
    kind: "recheck",
    findings: request
      .listSectionEntries("Open findings")
      .map(({ number, title, at: location, code_now: currentCode, new_messages: newMessages }) => {
        const defect = findDefectByTitle(panel, title);
        const isDefectPresent = currentCode.includes(defect?.snippet) !== (defect?.side === "base");
        const [, lineNumberText, quote] = /^(\d+)\|(.*\w{4}.*)$/m.exec(currentCode) ?? [];
        return {
          number,
          citations: quote
            ? [
                {
                  path: location.replace(/:[\d-]+( \(.*\))?$/, ""),
                  side: "head",
                  line: Number(lineNumberText),
                  quote,
                },
              ]
            : [],
          stance: newMessages.length > 0 ? "answers" : "none",
          status: isDefectPresent ? "open" : "fixed",
          has_moved: false,
          reply: isDefectPresent ? "The line is as it was." : "The line is gone.",
          ...defect?.getRecheckOverrides?.([...newMessages, ...newBotMessages]),
        };
      }),
    answers: request.assignment.includes("each needing an answer")
      ? newBotMessages.map(({ number, text }) => ({ number, answer: panel.answerQuestion(text) }))
      : [],
  };
}

function findDefectByTitle({ defects, handoffs }: PanelScript, title: string): SeededDefect | undefined {
  return [...defects, ...handoffs.flatMap(({ defect }) => defect ?? [])].find(
    (defect) => defect.title === title,
  );
}
