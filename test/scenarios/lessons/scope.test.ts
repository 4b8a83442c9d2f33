import { expect, test } from "vitest";
import { SMALL_PANEL_POLICY, startTestApp } from "#/test/scenarios/test-app.ts";
import { createUserApi } from "#/test/support/api.ts";

const FILE_CONTENT = "export const price = 1;\nexport const tax = 2;\n";

test("an account's lesson applies to its repositories, and a lesson follows a renamed file", async () => {
  const app = await startTestApp({ files: { "src/old.ts": FILE_CONTENT }, policy: SMALL_PANEL_POLICY });
  const { client } = await createUserApi(app, "maintainer");
  const [repositoryId, accountId] = [app.repo.id, app.repo.ownerId];
  await client.lessons.add({ repositoryId, text: "File lesson", paths: ["src/old.ts"] });
  await client.lessons.addToAccount({ accountId, text: "Account lesson" });
  const retriedLessons = [
    await client.lessons.add({ repositoryId, text: "File lesson", paths: ["src/old.ts"] }),
    await client.lessons.addToAccount({ accountId, text: "Account lesson" }),
  ];
  expect(retriedLessons).toMatchObject([{ id: 1 }, { id: 2 }]);
  const listBriefLessons = () =>
    app
      .listModelRequests()
      .at(-1)
      .context.match(/(File|Account) lesson/g);

  const pull = await app.openPull({ "src/old.ts": null, "lib/new.ts": `${FILE_CONTENT}// Moved.\n` });
  expect(listBriefLessons()).toEqual(["File lesson", "Account lesson"]);
  await app.runAndWaitUntilIdle(pull.merge("maintainer"));
  expect((await client.lessons.list({})).items).toMatchObject([
    { paths: ["src/old.ts", "lib/new.ts"], history: [{ kind: "added" }, { kind: "extended" }] },
  ]);

  await expect(client.lessons.delete({ repositoryId, lessonId: 2 })).rejects.toMatchObject({ status: 404 });
  await expect(client.lessons.deleteFromAccount({ accountId, lessonId: 1 })).rejects.toMatchObject({
    status: 404,
  });
  expect(await client.lessons.editInAccount({ accountId, lessonId: 2, allowsPublic: true })).toMatchObject({
    text: "Account lesson",
    repository: null,
    account: { login: "acme" },
    allowsPublic: true,
    version: 2,
  });
  expect((await client.lessons.tally()).accounts).toMatchObject([{ accepted: 1, canWrite: true }]);
  await client.lessons.deleteFromAccount({ accountId, lessonId: 2 });
  await app.openPull({ "lib/new.ts": "export const price = 3;\n" });
  expect(listBriefLessons()).toEqual(["File lesson"]);
});
