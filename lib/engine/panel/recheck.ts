import { describeLocation, formatFindingId } from "#/lib/domain/findings/finding.ts";
import type { Recheck } from "#/lib/domain/findings/lifecycle.ts";
import type { PullMessage } from "#/lib/domain/pull/pull-metadata.ts";
import { runStage, type StageContext, splitIntoBatches } from "#/lib/engine/agent/stage.ts";
import type { Brief, OpenFinding } from "#/lib/engine/brief/brief.ts";
import { renderSections } from "#/lib/engine/brief/data-block.ts";
import {
  type MaskedRepository,
  readLines,
  renderExcerptAround,
} from "#/lib/engine/brief/masked-repository.ts";
import { renderJsonLines } from "./candidate-set.ts";
import { resolveCitation, validateCitations } from "./grounding.ts";
import { RECHECK_INSTRUCTIONS } from "./prompts/role-instructions.ts";
import { getByNumber, RESPONSE_SCHEMAS, validateNumberCoverage } from "./response-schemas.ts";

export type RecheckResult = { rechecks: Recheck[]; answers: { key: string; answer: string }[] };

const FINDINGS_PER_BATCH = 8;

const EDITED_FIX_INSTRUCTIONS =
  "This was fixed, and a later push changed code that the fix may depend on. Answer fixed only if a fix is still " +
  "in place, and cite it. Otherwise answer open, and say in the reply what was removed.";

export async function recheckFindings(
  stageContext: StageContext,
  { findings, messages }: Brief["recheck"],
): Promise<RecheckResult> {
  const batches =
    findings.length === 0 && messages.length > 0 ? [[]] : splitIntoBatches(findings, FINDINGS_PER_BATCH);
  const batchResults = await Promise.all(
    batches.map((batch, index) => recheckBatch(stageContext, batch, messages, index)),
  );
  return {
    rechecks: batchResults.flatMap((batchResult) => batchResult?.rechecks ?? []),
    answers: batchResults.flatMap((batchResult) => batchResult?.answers ?? []),
  };
}

/**
 * Rechecks one batch of `findings`. Every batch receives the `messages` addressed to Tribunal, which may concern any
 * finding, but only the batch whose `batchIndex` is 0 answers them.
 */
async function recheckBatch(
  stageContext: StageContext,
  findings: OpenFinding[],
  messages: PullMessage[],
  batchIndex: number,
): Promise<RecheckResult | null> {
  const { maskedRepository } = stageContext;
  const generalMessages = messages.filter(({ finding }) => finding === null);
  const messagesToAnswer =
    batchIndex === 0 ? generalMessages.map(({ key }, index) => ({ key, number: index + 1 })) : [];
  const validateRecheckCitations = async ({
    number,
    citations,
  }: Pick<Recheck, "number" | "citations">): Promise<string[]> => {
    const location = findings.find((finding) => finding.number === number)?.location;
    // A file that the change added and then removed has no lines to quote.
    const isFileDeleted =
      location?.side === "head" &&
      location.start > 0 &&
      !(await readLines(maskedRepository, "head", location.path));
    return isFileDeleted ? [] : validateCitations(maskedRepository, number, citations);
  };
  const renderedFindings = await Promise.all(
    findings.map((finding) => buildFindingRecord(maskedRepository, finding, messages)),
  );

  return runStage(stageContext, {
    role: "recheck",
    task: String(batchIndex + 1),
    instructions: renderSections([
      ["Your assignment", RECHECK_INSTRUCTIONS],
      ["Open findings", renderJsonLines(renderedFindings)],
      [
        `New messages to Tribunal${messagesToAnswer.length > 0 ? ", each needing an answer" : ", which are answered elsewhere"}`,
        renderJsonLines(
          generalMessages.map((message, index) => ({ number: index + 1, ...buildMessageRecord(message) })),
        ),
      ],
    ]),
    schema: RESPONSE_SCHEMAS.recheck,
    async validateOutput(response) {
      const closedFindings = response.findings.filter(
        ({ status }) => status === "fixed" || status === "withdrawn",
      );
      const errors = await Promise.all(closedFindings.map(validateRecheckCitations));
      return [
        ...validateNumberCoverage("status", findings, response.findings),
        ...validateNumberCoverage("answer", messagesToAnswer, response.answers),
        ...errors.flat(),
      ];
    },
    parseOutput: async (response) => ({
      rechecks: await Promise.all(
        findings.map(async ({ number }) => {
          const { has_moved, ...recheckOutput } = getByNumber(number, response.findings);
          const isVerified = (await validateRecheckCitations(recheckOutput)).length === 0;
          const [citation] = recheckOutput.citations;
          const newLocation =
            has_moved && citation ? await resolveCitation(maskedRepository, citation) : null;
          return { ...recheckOutput, verified: isVerified, movedTo: newLocation };
        }),
      ),
      answers: messagesToAnswer.map(({ key, number }) => ({
        key,
        answer: getByNumber(number, response.answers).answer,
      })),
    }),
    describeResult: ({ rechecks }) =>
      rechecks.map(({ number, status }) => `${formatFindingId(number)} ${status}`),
  });
}

async function buildFindingRecord(
  maskedRepository: MaskedRepository,
  finding: OpenFinding,
  messages: PullMessage[],
): Promise<object> {
  const { number, severity, location, title, claim, evidence, fix, thread } = finding;
  return {
    number,
    severity,
    at: describeLocation(location),
    title,
    claim,
    evidence,
    fix,
    history: finding.status === "fixed" ? EDITED_FIX_INSTRUCTIONS : undefined,
    code_now: await renderExcerptAround(maskedRepository, location),
    thread_so_far: thread,
    new_messages: messages.filter((message) => message.finding === number).map(buildMessageRecord),
  };
}

function buildMessageRecord({ author, fromWriter, body }: PullMessage): object {
  return {
    author,
    maintainer: fromWriter,
    text: body || "(Resolved the thread without a comment, which requests a recheck.)",
  };
}
