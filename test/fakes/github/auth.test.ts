import { generateKeyPairSync, sign } from "node:crypto";
import { expect, test } from "vitest";
import { createGitHubFixture, PULL_PATH, REPOSITORY_PARAMS } from "./fixture.ts";

const HOUR_MS = 3_600_000;

function signJwt(claims: object, privateKey: Parameters<typeof sign>[2]): string {
  const signingInput = [{ alg: "RS256" }, claims]
    .map((jwtPart) => Buffer.from(JSON.stringify(jwtPart)).toString("base64url"))
    .join(".");
  return `${signingInput}.${sign("sha256", Buffer.from(signingInput), privateKey).toString("base64url")}`;
}

test("an App can read its profile, its installations and their repositories", async () => {
  const { github, app, repo } = await createGitHubFixture();
  await github.createRepository("acme/uninstalled", { shouldInstall: false });
  const otherRepository = await github.createRepository("other/site");

  const repositoryIds: number[] = [];
  await app.eachRepository(({ repository }) => void repositoryIds.push(Number(repository.id)));

  expect(repositoryIds).toEqual([repo.id, otherRepository.id]);
  expect(repo.id).toBeGreaterThan(2 ** 31);
  expect((await app.octokit.request("GET /app")).data).toMatchObject({
    slug: "tribunal",
    owner: { login: "acme" },
  });
});

test("a JWT must be signed by the App, unexpired and short-lived", async () => {
  const { github } = await createGitHubFixture();
  const nowSeconds = Math.floor(Date.now() / 1000);
  const claims = { iss: github.app.id, iat: nowSeconds - 30, exp: nowSeconds + 300 };
  const fetchAppStatus = async (
    claimOverrides: object,
    privateKey: Parameters<typeof signJwt>[1] = github.app.privateKey,
  ) => {
    const headers = { authorization: `Bearer ${signJwt({ ...claims, ...claimOverrides }, privateKey)}` };
    return (await fetch(`${github.url}/api/v3/app`, { headers })).status;
  };

  expect(await fetchAppStatus({})).toBe(200);
  expect(await fetchAppStatus({}, generateKeyPairSync("rsa", { modulusLength: 1024 }).privateKey)).toBe(401);
  for (const claimOverrides of [
    { iss: 1 },
    { iat: nowSeconds + 60 },
    { exp: nowSeconds - 1 },
    { exp: nowSeconds + 700 },
  ]) {
    expect(await fetchAppStatus(claimOverrides)).toBe(401);
  }
});

test("an installation token expires after an hour, or when its installation is removed", async () => {
  const { github, repo, mintToken, createClient } = await createGitHubFixture();
  const oldClient = createClient(await mintToken());
  github.advanceClock(HOUR_MS);
  const newClient = createClient(await mintToken());

  await expect(oldClient.request("GET /installation/repositories")).rejects.toMatchObject({ status: 401 });
  await expect(newClient.request("GET /installation/repositories")).resolves.toMatchObject({ status: 200 });
  repo.uninstallApp();
  await expect(newClient.request("GET /installation/repositories")).rejects.toMatchObject({ status: 401 });
});

test("a token can access only the repositories and permissions in its scope", async () => {
  const { github, repo, pull, mintToken, createClient } = await createGitHubFixture();
  await github.createRepository("acme/other");
  const client = createClient(
    await mintToken({ repository_ids: [repo.id], permissions: { pull_requests: "read" } }),
  );

  await expect(client.request("GET /repos/acme/shop/pulls")).resolves.toMatchObject({ status: 200 });
  await expect(client.request("GET /repos/acme/other/pulls")).rejects.toMatchObject({ status: 404 });
  await expect(client.request(`POST ${PULL_PATH}/reviews`, { event: "APPROVE" })).rejects.toMatchObject({
    status: 403,
  });
  await expect(mintToken({ permissions: { workflows: "write" } })).rejects.toMatchObject({ status: 422 });
  expect(pull.reviews).toEqual([]);
});

test("a user token has the permissions of the user's role", async () => {
  const { github, pull, createClient } = await createGitHubFixture();
  const createUserClient = (login: string) => createClient(github.issueToken(login));
  const review = await pull.submitReview("maintainer", { event: "APPROVE" });
  const dismissalRoute = `PUT ${PULL_PATH}/reviews/${review.id}/dismissals`;

  await expect(createUserClient("external-user").request("GET /repos/acme/shop/pulls")).rejects.toMatchObject(
    {
      status: 404,
    },
  );
  await expect(
    createUserClient("triager").request(dismissalRoute, { message: "Stale" }),
  ).rejects.toMatchObject({
    status: 403,
  });
  await expect(
    createUserClient("author").request(dismissalRoute, { message: "Stale" }),
  ).resolves.toMatchObject({
    status: 200,
  });
});

test("the permission endpoint maps roles to levels", async () => {
  const { repo, pull, octokit } = await createGitHubFixture();
  repo.setRole("co-maintainer", "maintain");
  await pull.addComment("external-user", "Hello");
  const fetchPermission = async (username: string) =>
    (
      await octokit.request("GET /repos/{owner}/{repo}/collaborators/{username}/permission", {
        ...REPOSITORY_PARAMS,
        username,
      })
    ).data;

  expect(await fetchPermission("co-maintainer")).toMatchObject({
    permission: "write",
    role_name: "maintain",
  });
  expect(await fetchPermission("triager")).toMatchObject({ permission: "read", role_name: "triage" });
  expect(await fetchPermission("external-user")).toMatchObject({ permission: "none" });
  expect(await fetchPermission("tribunal[bot]")).toMatchObject({ permission: "none" });
  await expect(fetchPermission("nobody")).rejects.toMatchObject({ status: 404 });
});

test("the 81st content-creating request in a minute is rate limited", async () => {
  const { github, pull, octokit } = await createGitHubFixture();
  const postComment = () =>
    octokit.request("POST /repos/acme/shop/issues/1/comments" as string, { body: "Again" });
  for (let commentCount = 0; commentCount < 80; commentCount++) await postComment();

  await expect(postComment()).rejects.toMatchObject({
    status: 403,
    response: { headers: { "retry-after": expect.stringMatching(/^\d+$/) } },
  });
  github.advanceClock(60_000);
  await postComment();
  expect(pull.comments).toHaveLength(81);
});

test("the hourly limit is enforced, and a 304 does not count against it", async () => {
  const { octokit } = await createGitHubFixture({ limits: { requestsPerHour: 2 } });
  const listPulls = (headers = {}) =>
    octokit.request("GET /repos/{owner}/{repo}/pulls", { ...REPOSITORY_PARAMS, headers });
  const { headers } = await listPulls();

  await expect(listPulls({ "if-none-match": headers.etag })).rejects.toMatchObject({ status: 304 });
  expect((await listPulls()).headers["x-ratelimit-remaining"]).toBe("0");
  await expect(listPulls()).rejects.toMatchObject({ status: 403 });
});

test("an ETag is valid only with the token that received it", async () => {
  const { octokit } = await createGitHubFixture();
  const listPulls = (headers = {}) =>
    octokit.request("GET /repos/{owner}/{repo}/pulls", { ...REPOSITORY_PARAMS, headers });
  const { headers } = await listPulls();

  await octokit.auth({ type: "installation", refresh: true });

  expect((await listPulls({ "if-none-match": headers.etag })).status).toBe(200);
});

test("GraphQL reports its hourly limit with status 200", async () => {
  const { github, queryPull } = await createGitHubFixture({ limits: { requestsPerHour: 1 } });
  await queryPull("title");

  await expect(queryPull("title")).rejects.toMatchObject({ errors: [{ type: "RATE_LIMITED" }] });
  expect(github.requests.at(-1)?.status).toBe(200);
});
