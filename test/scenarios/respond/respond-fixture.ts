import { expect } from "vitest";
import type { FilesByPath, PullHandle, PullOptions } from "#/test/fakes/github/index.ts";
import { getBotOutput, SMALL_PANEL_POLICY, startTestApp, type TestApp } from "#/test/scenarios/test-app.ts";
import { RAISE_RATE_SCRIPT, TAX_FILES, TAX_PATH } from "./tax-change.ts";

export * from "./tax-change.ts";

export const UPDATE_REF_REQUEST_PATTERN = { body: /updateRefs/ };

/** A policy under which no review runs before or after a response. */
export const NO_REVIEW_POLICY = { trigger: "on-request" } as const;

export const matchSubstring = (text: string) => expect.stringContaining(text);

/** Starts a test app with `respond: true`. */
export async function startRespondFixture({ policy, ...options }: Parameters<typeof startTestApp>[0] = {}) {
  const app = await startTestApp({
    feedbackScripts: [RAISE_RATE_SCRIPT],
    policy: { respond: true, ...SMALL_PANEL_POLICY, ...policy },
    github: { limits: { creationsPerMinute: 1e6, restPointsPerMinute: 1e6, graphqlPointsPerMinute: 1e6 } },
    ...options,
  });
  let pullCount = 0;
  return {
    ...app,
    openOwnPull: (files: FilesByPath = TAX_FILES, pullOptions: Partial<PullOptions> = {}) =>
      app.openPull(files, { branch: `claude/${++pullCount}`, title: `Change ${pullCount}`, ...pullOptions }),
    readFileAtHead: (pull: PullHandle, path = TAX_PATH) =>
      app.repo.readFile(pull.head, path)?.content.toString(),
    /** Returns the subjects of Tribunal's commits on `pull`, oldest first. */
    listBotCommitSubjects: (pull: PullHandle) =>
      app.repo
        .listCommits(pull.head)
        .flatMap(({ author, message }) => (author === "tribunal[bot]" ? message.split("\n", 1) : []))
        .toReversed(),
  };
}

/** Returns the bodies of Tribunal's replies on `pull`, grouped by thread. */
export function listRepliesByThread(pull: PullHandle) {
  return pull.threads.map(({ comments }) =>
    comments.slice(1).flatMap(({ author, body }) => (author === "tribunal[bot]" ? body : [])),
  );
}

/** Returns the bodies of the reviews on `pull` that contain Tribunal's responses to feedback. */
export function listResponseBodies(pull: PullHandle) {
  return getBotOutput(pull).reviews.flatMap(({ body }) => (body.includes("/replies:") ? body : []));
}

/** Returns the roles of the respond-mode model calls, followed by the paths of the git write requests. */
export function listRespondCalls(app: TestApp) {
  return [
    ...app
      .listModelRequests()
      .flatMap(({ role }) => (["assessor", "fixer", "inspector"].includes(role) ? role : [])),
    ...app.github.requests.flatMap(({ isWrite, path }) => (isWrite && path.includes("/git/") ? path : [])),
  ];
}
