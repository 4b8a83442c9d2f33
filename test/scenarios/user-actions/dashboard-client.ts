import { expect } from "vitest";
import type { WriterAction } from "#/lib/domain/pull/action.ts";
import type { PullHandle } from "#/test/fakes/github/index.ts";
import type { TestApp } from "#/test/scenarios/test-app.ts";
import { createUserApi } from "#/test/support/api.ts";

/** Creates an API client, signed in as `login`, whose actions default to the pull request's current head. */
export async function createDashboardClient(
  app: Pick<TestApp, "github" | "runtime" | "getPullRow" | "runAndWaitUntilIdle">,
  login: string,
) {
  const { client } = await createUserApi(app, login);
  const buildActionRequest = async (pull: PullHandle, action: WriterAction, head: string) => ({
    pullId: (await app.getPullRow(pull)).id,
    head,
    action,
  });
  return {
    submitAction: async (pull: PullHandle, action: WriterAction, head = pull.head) =>
      app.runAndWaitUntilIdle(client.acts.take(await buildActionRequest(pull, action, head))),
    previewAction: async (pull: PullHandle, action: WriterAction) =>
      client.acts.preview(await buildActionRequest(pull, action, pull.head)),
    listHolds: async (pull: PullHandle) =>
      (await client.acts.holds({ pullId: (await app.getPullRow(pull)).id })).items,
  };
}

export const buildErrorMatcher = (status: number, text: string) => ({
  status,
  message: expect.stringContaining(text),
});
