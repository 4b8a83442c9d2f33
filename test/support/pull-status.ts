import { expect } from "vitest";
import { createUserApi } from "./api.ts";

/**
 * Asserts that the pull request page, the inbox, the Activity page and the repository health all report the same
 * status, which has `expectedCode` and a cause that matches `causePattern`.
 */
export async function expectStoppedStatus(app, pull, expectedCode: string, causePattern: RegExp) {
  const { client } = await createUserApi(app, "colleague");
  const { id: pullId, repositoryId } = await app.getPullRow(pull);
  const { status } = await client.pulls.get({ pullId });
  expect(status).toMatchObject({
    code: expectedCode,
    causes: expect.arrayContaining([expect.stringMatching(causePattern)]),
    nextStep: expect.any(String),
  });
  expect((await client.lists.inbox({})).items).toMatchObject([{ status }]);
  const deliveries = await client.activity.deliveries({ pullId });
  expect(deliveries.items.map(({ reviewStatus }) => reviewStatus)).toContainEqual(status);
  const { faults: healthProblems } = await client.repositories.get({ repositoryId });
  expect(healthProblems.find(({ kind }) => kind === "reviews_stopped")).toMatchObject({
    pulls: [{ status }],
  });
}
