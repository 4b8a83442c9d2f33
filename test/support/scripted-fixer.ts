import type { FileEdit } from "#/lib/engine/fixer/response-schemas.ts";
import type { ScriptedReply } from "#/test/fakes/model/index.ts";
import type { ParsedModelRequest } from "./parse-model-request.ts";

/** The scripted response to a comment that contains `commentText`. Any other comment is acknowledged. */
export type FeedbackScript = {
  commentText: string;
  /** Overrides fields of the assessment, which defaults to a valid bug report. */
  assessment?: object;
  edits?: FileEdit[];
  subject?: string; // The subject line of the fix's commit message.
  /** The fixer's description of its fix. */
  fixDescription?: string;
  declineReason?: string;
  /** Overrides fields of the inspection, which passes by default. */
  inspection?: object;
};

export const buildReplaceEdit = (path: string, oldText: string, newText: string): FileEdit => ({
  action: "replace",
  path,
  old_text: oldText,
  new_text: newText,
});
export const buildCreateEdit = (path: string, newText: string): FileEdit => ({
  action: "create",
  path,
  old_text: "",
  new_text: newText,
});

/** Returns the scripted reply to `request`, or undefined unless its role is assessor, fixer or inspector. */
export function findScriptedFixerReply(
  feedbackScripts: FeedbackScript[],
  request: ParsedModelRequest,
): ScriptedReply | undefined {
  const comments = request.listSectionEntries("Comments").map(({ number, text }) => ({
    number,
    feedbackScript: feedbackScripts.find(({ commentText }) => text.includes(commentText)),
  }));
  const matchedScripts = comments.flatMap(({ feedbackScript }) => feedbackScript ?? []);
  const responsesByRole: Record<string, object> = {
    assessor: {
      kind: "appraisals",
      comments: comments.map(({ number, feedbackScript }) => ({
        number,
        evidence: "The assessor read the code.",
        kind: feedbackScript ? "bug" : "other",
        holds: true,
        gain_percent: 0,
        benefit: 1,
        effort: 1,
        is_project_standard: false,
        is_trivial: false,
        insists: false,
        topic: feedbackScript?.commentText ?? "",
        reply: "A scripted reply.",
        ...feedbackScript?.assessment,
      })),
    },
    fixer: {
      kind: "fix",
      cannot: matchedScripts.find(({ declineReason }) => declineReason)?.declineReason ?? null,
      edits: [...new Set(matchedScripts)].flatMap(({ edits = [] }) => edits),
      subject: matchedScripts[0]?.subject ?? "Make a scripted fix",
      replies: comments.map(({ number, feedbackScript }) => ({
        number,
        reply: feedbackScript?.fixDescription ?? "A scripted account of the fix.",
      })),
    },
    inspector: {
      kind: "inspection",
      reason: "The inspector read the patch.",
      does_what_was_asked: true,
      does_nothing_else: true,
      ...matchedScripts[0]?.inspection,
    },
  };
  const response = responsesByRole[request.role];
  return response && { json: { answer: response } };
}
