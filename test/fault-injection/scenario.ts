import type { PullHandle, RepositoryHandle } from "#/test/fakes/github/index.ts";
import { buildReplaceEdit } from "#/test/support/scripted-fixer.ts";
import type { PanelScript, SeededDefect } from "#/test/support/scripted-panel.ts";
import { getBotOutput } from "#/test/support/test-environment.ts";
import type { ModelRole, WriteName } from "./injection-points.ts";

export const REVIEWER_NAMES: string[] = ["robustness", "standards"];
export const SEEDED_DEFECT: SeededDefect = {
  snippet: "eval(",
  title: "Input is run as code",
  category: "wrong_behaviour",
};

/** One pull request, which changes one file that no other pull request changes. */
export type TestPull = { repository: RepositoryHandle; path: string; pull: PullHandle };

export type ScenarioStep = {
  name: string;
  /** The injection points in Tribunal's work for this step. */
  roles: ModelRole[];
  writes: WriteName[];
  hasFetch?: boolean;
  /** Performs the user's action, and returns a predicate for whether Tribunal has finished the resulting work. */
  performAction(testPull: TestPull, panel: PanelScript): Promise<() => boolean>;
};

const buildSource = (expression: string) =>
  `export const rate = 19;\nexport const run = (input) => ${expression};\n`;
const getCheckConclusion = (pull: PullHandle) => getBotOutput(pull).check?.conclusion;
const getReportedIteration = (pull: PullHandle) =>
  Number(/Iteration (\d+)/.exec(getBotOutput(pull).summary)?.[1]);
const listBotReplies = (pull: PullHandle, index: number) =>
  pull.threads[index]?.comments.slice(1).filter(({ author }) => author === "tribunal[bot]") ?? [];

/** The lifecycle of a pull request, from its first review to its merge. */
export const SCENARIO_STEPS: ScenarioStep[] = [
  {
    name: "first review",
    roles: ["robustness", "standards", "critic", "judge"],
    writes: ["new check", "new comment", "review", "check's result"],
    hasFetch: true,
    async performAction(testPull) {
      const { repository, path } = testPull;
      const files = { [path]: buildSource("eval(input)") };
      const pull = await repository.openPull({ files, title: `Add ${path}`, branch: `claude/${path}` });
      testPull.pull = pull;
      return () =>
        getCheckConclusion(pull) === "failure" &&
        getBotOutput(pull).states.includes("CHANGES_REQUESTED") &&
        getBotOutput(pull).summary?.includes(SEEDED_DEFECT.title) === true;
    },
  },
  {
    name: "reply and command",
    roles: ["recheck"],
    writes: ["reaction", "new comment", "replies", "submission"],
    async performAction({ pull }) {
      await pull.addComment("author", "@tribunal help");
      await pull.replyToThread("author", pull.threads[0], "Where could the input come from?");
      return () =>
        getBotOutput(pull).commentBodies.length > 0 &&
        listBotReplies(pull, 0).length > 0 &&
        getCheckConclusion(pull) === "failure";
    },
  },
  {
    name: "fixing push",
    roles: ["combined", "recheck"],
    writes: ["review", "replies", "submission", "resolution", "check's result", "summary's edit"],
    hasFetch: true,
    async performAction({ pull, path }) {
      await pull.push({ [path]: buildSource("JSON.parse(input)") });
      return () =>
        getCheckConclusion(pull) === "success" &&
        getBotOutput(pull).states.includes("APPROVED") &&
        pull.threads[0].resolved;
    },
  },
  {
    name: "re-run click",
    roles: ["robustness", "standards"],
    writes: ["new check", "check's result"],
    async performAction({ pull }) {
      // If the review ends before a sync has posted its running check, the previous check run is edited in place.
      const initialIteration = getReportedIteration(pull);
      await pull.rerunCheck("author");
      return () => getReportedIteration(pull) > initialIteration && getCheckConclusion(pull) === "success";
    },
  },
  {
    name: "response",
    roles: ["assessor", "fixer", "inspector"],
    writes: ["blob", "commit", "push", "replies", "submission", "dismissal"],
    hasFetch: true,
    async performAction({ pull, path }, panel) {
      const [body, initialHead] = [`The rate in ${path} is wrong.`, pull.head];
      panel.feedbackScripts.push({
        commentText: body,
        subject: "Raise the rate",
        edits: [buildReplaceEdit(path, "19", "20")],
      });
      await pull.submitReview("colleague", { event: "COMMENT", comments: [{ path, line: 1, body }] });
      return () =>
        pull.head !== initialHead &&
        getCheckConclusion(pull) === "success" &&
        !getBotOutput(pull).states.includes("APPROVED") &&
        listBotReplies(pull, 1).some((reply) => reply.body.includes(pull.head));
    },
  },
  {
    name: "merge",
    roles: [],
    writes: ["merge"],
    async performAction({ pull }) {
      await pull.reportCheck({ name: "build", conclusion: "success" });
      await pull.addLabel("colleague", "auto-merge-allowed");
      await pull.submitReview("colleague", { event: "APPROVE" });
      return () => pull.state === "merged";
    },
  },
];
