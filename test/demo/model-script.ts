import { setTimeout as sleep } from "node:timers/promises";
import type { ScriptedReply } from "#/test/fakes/model/index.ts";
import type { ParsedModelRequest } from "#/test/support/parse-model-request.ts";
import { buildReplaceEdit, type FeedbackScript } from "#/test/support/scripted-fixer.ts";
import type { PanelScript, SeededDefect } from "#/test/support/scripted-panel.ts";
import * as billingSamples from "./samples/billing.ts";
import { REMINDERS_COMMENTS, STOCK_BADGE_COMMENTS } from "./samples/comments.ts";
import { type DemoSample, findDefectPath, findSampleLine, type SampleDefect } from "./samples/sample.ts";
import * as shopSamples from "./samples/shop.ts";
import * as smallSamples from "./samples/small.ts";

const ALL_SAMPLES = [shopSamples, billingSamples, smallSamples]
  .flatMap(Object.values)
  .filter((exportedValue): exportedValue is DemoSample => "defects" in exportedValue);

const UNSCRIPTED_REPLY =
  "The demo's answers are scripted, and it has none for this. A real model would read the code and reply here.";

/** Each role's latency per turn in the live review. Other reviews use 20% of these values. */
const LATENCY_SECONDS_BY_ROLE = {
  performance: 9,
  robustness: 20,
  standards: 12,
  contracts: 15,
  critic: 18,
  judge: 14,
};

export const MODEL_SCRIPT = {
  defects: ALL_SAMPLES.flatMap((sample) =>
    sample.defects.flatMap((defect) => toSeededDefects(sample, defect)),
  ),
  feedbackScripts: [
    ...STOCK_BADGE_COMMENTS,
    ...REMINDERS_COMMENTS,
    ...ALL_SAMPLES.flatMap((sample) => sample.defects.flatMap((defect) => toScriptedFixes(sample, defect))),
    {
      commentText: "",
      assessment: { kind: "unclear", reply: UNSCRIPTED_REPLY },
      declineReason: UNSCRIPTED_REPLY,
    },
  ],
  answerQuestion: () => UNSCRIPTED_REPLY,
  describeChange(request) {
    const { body = "", positives = [] } = findSample(request) ?? {};
    return { walkthrough: body, positives };
  },
  interceptRequest: (request) =>
    findSample(request) === shopSamples.BOT_FILTER_SAMPLE ? { refusal: true } : buildToolCallReply(request),
} satisfies Partial<PanelScript>;

/** Delays the subsequent responses of `panel` so that progress is visible, and disables model refusals. */
export function simulateModelLatency(panel: PanelScript) {
  panel.interceptRequest = async (request, { beginResponse, signal }) => {
    await beginResponse();
    const latencySeconds = LATENCY_SECONDS_BY_ROLE[request.role] ?? 10;
    await sleep(
      latencySeconds * (findSample(request) === billingSamples.INVOICE_EXPORT_SAMPLE ? 1000 : 200),
      null,
      {
        signal,
      },
    );
    return buildToolCallReply(request);
  };
}

function findSample({ lines }: ParsedModelRequest) {
  return ALL_SAMPLES.find(({ files }) => lines.some(({ path }) => path in files));
}

/** Makes the robustness reviewer call a tool for samples with `positives`, so its transcript has two turns. */
function buildToolCallReply(request: ParsedModelRequest): ScriptedReply | undefined {
  const sample = findSample(request);
  if (request.role !== "robustness" || request.turn > 1 || !sample?.positives) return undefined;
  return { toolCalls: Object.keys(sample.files).map((path) => ({ name: "read_file", input: { path } })) };
}

function toSeededDefects(sample: DemoSample, defect: SampleDefect): SeededDefect[] {
  const {
    snippet,
    replacement,
    title,
    category,
    claim,
    evidence,
    fix,
    basisId,
    critic,
    judge,
    getRecheckOverrides,
  } = defect;
  const suggestion = replacement
    ? findSampleLine(sample, snippet).text.replace(snippet, () => replacement)
    : null;
  return defect.reviewers.map((reviewer) => ({
    snippet,
    reviewer,
    title,
    category,
    finding: { claim, evidence, fix, suggestion, rests_on: basisId },
    critic: { reason: `I found nothing that prevents it. ${evidence}`, ...critic },
    judge: {
      reason: "The quoted line does what the finding says, and the critic could not refute it.",
      ...judge,
    },
    getRecheckOverrides:
      getRecheckOverrides ?? ((messages) => (messages.length > 0 ? { reply: UNSCRIPTED_REPLY } : undefined)),
  }));
}

/** Returns the scripted response to `@tribunal fix` for `defect`, if it has a replacement. */
function toScriptedFixes(sample: DemoSample, defect: SampleDefect): FeedbackScript[] {
  const { title, snippet, replacement, fix } = defect;
  if (!replacement) return [];
  return [
    {
      commentText: title,
      edits: [buildReplaceEdit(findDefectPath(sample, defect), snippet, replacement)],
      subject: fix.replace(/\.$/, ""),
      fixDescription: "Done as the finding proposes.",
    },
  ];
}
