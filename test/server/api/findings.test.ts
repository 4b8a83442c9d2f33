import { expect, test } from "vitest";
import {
  BUGGY_LINES,
  buildCartFiles,
  FIXED_LINES,
  startCartFixture,
} from "#/test/scenarios/iterations/cart-fixture.ts";
import { createUserApi } from "#/test/support/api.ts";

test("findings are listed, paginated and exported within the viewer's repositories, and match the Insights counts", async () => {
  const app = await startCartFixture();
  const hiddenRepository = await app.github.createRepository("acme/vault", {
    files: buildCartFiles({}),
    collaborators: { author: "write" },
  });
  const hiddenPull = await app.runAndWaitUntilIdle(
    hiddenRepository.openPull({ author: "author", files: buildCartFiles({ 5: BUGGY_LINES.query }) }),
  );
  const unfixedLines = { 15: BUGGY_LINES.price, 25: BUGGY_LINES.timer };
  const pull = await app.openPull(buildCartFiles({ 5: BUGGY_LINES.query, ...unfixedLines }));
  const api = await createUserApi(app, "colleague");
  const { findings: findingsApi, insights: insightsApi } = api.client;
  const listFindingNumbers = async (filters) =>
    (await findingsApi.list(filters)).items.map(({ number }) => number);

  const firstPage = await findingsApi.list({ limit: 2 });
  expect(firstPage.items).toMatchObject([{ number: 3, outcome: "stillOpen" }, { number: 2 }]);
  expect(firstPage.items[1].threadUrl).toContain(`${pull.url}#discussion_r`);
  expect(await findingsApi.list({ cursor: firstPage.nextCursor })).toMatchObject({
    items: [{ number: 1, severity: "P0", reviewers: ["robustness"], location: { start: 5 } }],
    nextCursor: null,
  });

  const [thread] = pull.threads;
  for (const login of ["author", "colleague"]) pull.addReaction(login, thread, "THUMBS_UP");
  // A failed reactions query does not fail the sync, and the next sync retries it.
  app.github.failNext({ body: /query Reactions/ }, { status: 403, body: { message: "Forbidden" } });
  await app.runAndWaitUntilIdle(pull.addComment("colleague", "/tribunal help"));
  const deliveries = await api.client.activity.deliveries({});
  expect(deliveries.items.filter(({ status }) => status === "failed")).toEqual([]);
  expect(app.github.requests.filter(({ status }) => status === 403)).toHaveLength(1);
  await app.runAndWaitUntilIdle(pull.push(buildCartFiles({ 5: FIXED_LINES.query, ...unfixedLines })));
  await app.runAndWaitUntilIdle(pull.merge("maintainer"));
  const { items: thumbsUpFindings } = await findingsApi.list({
    reaction: "thumbsUp",
    repository: "ACME/shop",
    branch: pull.branch,
  });
  expect(thumbsUpFindings).toMatchObject([
    {
      status: "fixed",
      reactions: { thumbsUp: 2, thumbsDown: 0 },
      threadUrl: expect.stringMatching(/\/acme\/shop\/pull\/1#discussion_r\d+$/),
    },
  ]);
  const { total: currentMetrics, previous: previousMetrics } = await insightsApi.get({});
  expect([currentMetrics, previousMetrics]).toMatchObject([
    {
      findings: { fixed: 1, stillOpen: 0, mergedUnfixed: 2, thumbsUp: 1, thumbsDown: 0 },
      severeFindings: { fixed: 1 },
      dollarsPerSevereFix: currentMetrics.dollars,
    },
    { severeFindings: { fixed: 0 }, dollarsPerSevereFix: null },
  ]);

  for (const [filters, expectedNumbers] of [
    [{ outcome: "mergedUnfixed,stillOpen", author: "Author" }, [3, 2]],
    [{ repository: "acme/shop", pullNumber: pull.number, status: "fixed" }, [1]],
    [{ pullId: thumbsUpFindings[0].pull.id, path: `./${thumbsUpFindings[0].location.path}` }, [3, 2, 1]],
    [{ to: "2000-01-01" }, []],
    [{ repositoryId: hiddenRepository.id }, []],
    [{ pullId: (await app.getPullRow(hiddenPull, hiddenRepository.id)).id }, []],
  ])
    expect(await listFindingNumbers(filters), JSON.stringify(filters)).toEqual(expectedNumbers);

  for (const [query, expectedStatus] of [
    ["severity=P0,P9", 400],
    ["from=2026-02-30", 400],
    ["from=0000-01-01", 400],
    ["branch=main", 400],
    ["repository=acme/shop&repositoryId=1", 400],
    ["repository=acme/vault", 404],
    ["repository=acme/shop&branch=unknown", 404],
    [`repositoryId=${hiddenRepository.id}&pullNumber=1`, 404],
  ])
    for (const path of ["/findings", "/findings/export"])
      expect((await api.fetch(`${path}?${query}`)).status, `${path}?${query}`).toBe(expectedStatus);

  const response = await api.fetch("/findings/export?status=open");
  expect(response.headers.get("content-disposition")).toBe('attachment; filename="findings.csv"');
  expect((await response.text()).trim().split("\r\n")).toEqual([
    expect.stringMatching(/^raised_at,repository,/),
    expect.stringMatching(/,acme\/shop,.*,author,3,P\d,open,mergedUnfixed,/),
    expect.stringMatching(/,acme\/shop,.*,author,2,P\d,open,mergedUnfixed,/),
  ]);
});
