import type { PullHandle } from "#/test/fakes/github/index.ts";
import { loadNpmChange, type NpmChange } from "#/test/support/npm-changes.ts";
import { buildCreateEdit } from "#/test/support/scripted-fixer.ts";
import { getBotOutput } from "#/test/support/test-environment.ts";
import { type BenchmarkRow, buildBenchmarkRow } from "./harness/benchmark-row.ts";
import { loadPlainHunks } from "./harness/plain-diff.ts";
import { seedDefects } from "./harness/seeded-defects.ts";
import { type BenchmarkServer, withServer } from "./harness/server.ts";
import { TIMED_ENVIRONMENT_OPTIONS } from "./harness/timed-review.ts";

const FEEDBACK_TEXT = "Please add a note.";
const REPLY_TEXT = "A scripted reply.";

/** The model responds immediately, and Tribunal neither debounces events nor waits for CI to start. */
const ENVIRONMENT_OPTIONS = {
  github: TIMED_ENVIRONMENT_OPTIONS.github,
  policy: { respond: true, merge: true, ci_wait_seconds: 0 },
  feedbackScripts: [{ commentText: FEEDBACK_TEXT, edits: [buildCreateEdit("NOTE.md", "# Note\n")] }],
  answerQuestion: () => REPLY_TEXT,
};

/** Measures the features that follow a first review, on the smallest change and the one with the most files. */
export async function measureFeatures(): Promise<BenchmarkRow[]> {
  const rows: BenchmarkRow[] = [];
  for (const name of ["immer", "rxjs"] as const) {
    const change = await loadNpmChange(name);
    const secondsByStep = await withServer(ENVIRONMENT_OPTIONS, (server) => measureScenario(server, change));
    rows.push(
      ...Object.entries(secondsByStep).map(([stepName, durationSeconds]) =>
        buildBenchmarkRow(`${stepName}, ${name}`, durationSeconds, "s"),
      ),
    );
  }
  return rows;
}

async function measureScenario(server: BenchmarkServer, change: NpmChange) {
  const defects = seedDefects(await loadPlainHunks(change), 2);
  server.panel.defects = defects.map((defect) => ({ ...defect, category: "naming_convention" }));
  const { pull } = await server.openPull(await server.createRepository(change), change, {
    branch: "claude/release",
  });
  const { measureLatency } = server;
  return {
    "command to its reaction": await measureLatency(
      () => pull.addComment("colleague", "/tribunal help"),
      () => pull.comments.some(({ reactions }) => reactions.length > 0),
    ),
    "question to its answer": await measureLatency(
      () => pull.addComment("colleague", "/tribunal why is this safe?"),
      () => getBotText(pull).includes(REPLY_TEXT),
    ),
    "push to its check": await measureLatency(
      () => pull.push({ "src/added.ts": "export const added = 1;\n" }),
      () => getBotOutput(pull).check?.conclusion === "success",
    ),
    "review to its fix and reply": await measureLatency(
      () => pull.submitReview("colleague", { event: "COMMENT", body: FEEDBACK_TEXT }),
      () => getBotText(pull).includes("**Fixed**"),
    ),
    "approval to the merge": await measureLatency(
      async () => {
        await pull.reportCheck({ name: "build", conclusion: "success" });
        await pull.submitReview("colleague", { event: "APPROVE" });
      },
      () => pull.state === "merged",
    ),
  };
}

function getBotText(pull: PullHandle): string {
  const { commentBodies, reviews } = getBotOutput(pull);
  return [...commentBodies, ...reviews.map(({ body }) => body)].join("\n");
}
