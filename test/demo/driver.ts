import { writeRateLimit } from "#/db/schema/index.ts";
import type { WriterAction } from "#/lib/domain/pull/action.ts";
import type { PullHandle, RepositoryHandle } from "#/test/fakes/github/index.ts";
import { createUserApi, setInstanceOwner } from "#/test/support/api.ts";
import { startInProcess } from "#/test/support/in-process.ts";
import type { TestEnvironment } from "#/test/support/test-environment.ts";
import type { SampleComment } from "./samples/comments.ts";
import { applyDefectFixes, type DemoSample, findSampleLine } from "./samples/sample.ts";

export type DemoDriver = Awaited<ReturnType<typeof createDemoDriver>>;
export type SamplePull = Awaited<ReturnType<DemoDriver["openPull"]>>;

export function openSample(repo: RepositoryHandle, { title, body, branch, author, files }: DemoSample) {
  return repo.openPull({ title, body, branch, author, files });
}

export function reportCiSuccess(pull: PullHandle) {
  return pull.reportCheck({ name: "build", conclusion: "success" });
}

/** Simulates the samples' users against an in-process Tribunal. Each step waits until Tribunal is idle. */
export async function createDemoDriver(environment: TestEnvironment, url: string) {
  const tribunal = await startInProcess(environment, url);
  const appContext = { github: environment.github, runtime: tribunal.runtime };
  await setInstanceOwner(appContext, "maintainer");
  const { client: dashboardClient } = await createUserApi(appContext, "maintainer");

  async function runAndWaitUntilIdle(stepPromise: Promise<unknown>) {
    await stepPromise;
    // The steps represent different days, so the write rate limit is reset for each.
    await tribunal.runtime.db.delete(writeRateLimit);
    await tribunal.waitUntilIdle();
  }

  return {
    ...tribunal,
    runAndWaitUntilIdle,
    dashboardClient,
    async openPull(repo: RepositoryHandle, sample: DemoSample) {
      const pull = await openSample(repo, sample);
      await runAndWaitUntilIdle(reportCiSuccess(pull));
      const { id } = await tribunal.getPullRow(pull, repo.id);
      return {
        id,
        pull,
        async pushFixes() {
          await pull.push(applyDefectFixes(sample, sample.defects), { message: "Address the review" });
          await runAndWaitUntilIdle(reportCiSuccess(pull));
        },
        postComment: (login: string, text: string) => runAndWaitUntilIdle(pull.addComment(login, text)),
        requestChanges(reviewComments: SampleComment[]) {
          const comments = reviewComments.map(({ snippet, commentText }) => {
            const { path, line } = findSampleLine(sample, snippet);
            return { path, line, body: commentText };
          });
          return runAndWaitUntilIdle(
            pull.submitReview("colleague", { event: "REQUEST_CHANGES", body: "", comments }),
          );
        },
        submitAction: (action: WriterAction) =>
          runAndWaitUntilIdle(dashboardClient.acts.take({ pullId: id, head: pull.head, action })),
        squashMerge: () => runAndWaitUntilIdle(pull.merge("maintainer", "squash")),
      };
    },
  };
}
