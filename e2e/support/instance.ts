import { type APIRequestContext, expect, type Page } from "@playwright/test";
import type { Db } from "#/db/database.ts";
import { setOwnerId } from "#/lib/server/auth/owner.ts";
import type { FilesByPath, PullHandle, PullOptions, RepositoryHandle } from "#/test/fakes/github/index.ts";
import { openDatabaseFromEnv } from "#/test/support/database.ts";
import { startProduction } from "#/test/support/production.ts";
import {
  COLLABORATOR_ROLES,
  createTestEnvironment,
  getBotOutput,
  type TestEnvironmentOptions,
} from "#/test/support/test-environment.ts";
import { awaitHydrationOnNavigation } from "./hydration.ts";

export type TestInstance = Awaited<ReturnType<typeof startInstance>>;

export type TestInstanceOptions = TestEnvironmentOptions & {
  /** Seeds the database before the server opens it. */
  seedDatabase?(db: Db): Promise<unknown>;
};

/** Starts the production build with a fake GitHub and a fake model. `maintainer` is the instance owner. */
export async function startInstance({ seedDatabase, ...options }: TestInstanceOptions = {}) {
  const { github, model, panel, env, close } = await createTestEnvironment(options);
  const database = await openDatabaseFromEnv(env);
  await setOwnerId(database.db, github.getAccountId("maintainer"));
  await seedDatabase?.(database.db);
  await database.close();

  const server = await startProduction(env);
  github.webhooks.target = `${server.url}/api/github/webhook`;
  github.app.callbackUrls.push(`${server.url}/api/auth/callback/github`);

  /** Completes GitHub's web flow as `login` without loading a page, which gives `request` a session cookie. */
  async function createSession(request: APIRequestContext, login: string) {
    const { csrfToken } = await (await request.get(`${server.url}/api/auth/csrf`)).json();
    const redirectResponse = await request.post(`${server.url}/api/auth/signin/github`, {
      form: { csrfToken, callbackUrl: "/api/v1/me" },
      maxRedirects: 0,
    });
    const response = await request.post(redirectResponse.headers().location, { form: { login } });
    expect(response.url()).toBe(`${server.url}/api/v1/me`);
    await expect(response).toBeOK();
  }

  return {
    url: server.url,
    getOutput: server.getOutput,
    github,
    model,
    panel,

    createRepository: (name: string, files: FilesByPath = { "README.md": "# Shop\n" }) =>
      github.createRepository(name, { files, collaborators: COLLABORATOR_ROLES }),

    /** Opens a pull request in `repo` with `files`, and waits until Tribunal's check run on it has completed. */
    async openReviewedPull(repo: RepositoryHandle, files: FilesByPath, options: Partial<PullOptions> = {}) {
      const pull = await repo.openPull({ author: "author", title: "Change the shop", files, ...options });
      await expect.poll(() => getBotOutput(pull).check?.status, { intervals: [50] }).toBe("completed");
      return pull;
    },

    createSession,

    /** Signs in as `login`, and opens `path`. */
    async signIn(page: Page, login: string, path = "/") {
      awaitHydrationOnNavigation(page);
      // An open dashboard page would get 401 and redirect itself, which aborts the navigation below.
      if (page.url() !== "about:blank") await page.goto("about:blank");
      await page.context().clearCookies();
      await createSession(page.request, login);
      await page.goto(server.url + path);
    },

    /** Returns the dashboard URL of pull request `number` in `repo`, looked up as the user signed in on `page`. */
    async getPullPageUrl(page: Page, repo: RepositoryHandle, { number }: PullHandle) {
      let pullId: number | undefined;
      await expect(async () => {
        const params = { repositoryId: repo.id, search: `#${number}` };
        const response = await page.request.get(`${server.url}/api/v1/pulls`, { params });
        pullId = (await response.json()).items[0].id;
      }).toPass({ intervals: [50], timeout: 30_000 });
      return `${server.url}/pulls/${pullId}`;
    },

    async close() {
      github.webhooks.target = null;
      await server.kill();
      await close();
      expect([...github.violations, ...model.violations]).toEqual([]);
    },
  };
}
