import { App } from "@octokit/app";
import { Octokit } from "@octokit/core";
import { expect, onTestFinished } from "vitest";
import { type GitHubOptions, startGitHub } from "./index.ts";

export const REPOSITORY_PARAMS = { owner: "acme", repo: "shop" };
export const PULL_PATH = "/repos/acme/shop/pulls/1";

/** Returns 40 numbered lines. `replacementsByLine` maps 1-based line numbers to replacement text. */
export function buildSourceFile(replacementsByLine: Record<number, string> = {}): string {
  return Array.from(
    { length: 40 },
    (_, index) => `${replacementsByLine[index + 1] ?? `line ${index + 1}`}\n`,
  ).join("");
}

/** A modified source file whose diff has two hunks: lines 7 to 13 and 27 to 33. */
export const CHANGED_SOURCE = buildSourceFile({ 10: "changed", 30: "changed too" });

/**
 * Starts the fake GitHub server with `options`, and creates one pull request and Octokit clients for the server's
 * tests.
 */
export async function createGitHubFixture(options?: GitHubOptions) {
  const github = await startGitHub(options);
  onTestFinished(async () => {
    await github.close();
    expect(github.violations).toEqual([]);
  });
  const repo = await github.createRepository("acme/shop", {
    files: { "cart.ts": buildSourceFile(), "untouched.ts": "export {};\n" },
    collaborators: { author: "write", maintainer: "admin", triager: "triage" },
  });
  const pull = await repo.openPull({
    author: "author",
    title: "Change the cart",
    files: { "cart.ts": CHANGED_SOURCE },
  });

  const Client = Octokit.defaults({ baseUrl: `${github.url}/api/v3` });
  const { id: appId, privateKey, webhookSecret: secret } = github.app;
  const app = new App({ appId, privateKey, webhooks: { secret }, Octokit: Client });
  const octokit = await app.getInstallationOctokit(repo.installationId);

  async function mintToken(tokenScope: object = {}): Promise<string> {
    const path = `/app/installations/${repo.installationId}/access_tokens`;
    return (await app.octokit.request(`POST ${path}`, { ...tokenScope })).data.token;
  }

  return {
    github,
    repo,
    pull,
    app,
    octokit,
    mintToken,
    createClient: (token: string) => new Client({ auth: token }),
    postReview: (review: object) =>
      octokit.request(`POST ${PULL_PATH}/reviews`, { body: "Summary", ...review }),

    /** Queries `fields` of a pull request. */
    async queryPull(fields: string, { client = octokit, number = pull.number } = {}) {
      const query = `{ repository(owner: "acme", name: "shop") { pullRequest(number: ${number}) { ${fields} } } }`;
      // biome-ignore lint/suspicious/noExplicitAny: the shape depends on the requested fields
      const { repository } = await client.graphql<{ repository: { pullRequest: any } }>(query);
      return repository.pullRequest;
    },

    /** Removes the recorded webhook deliveries, and returns their `event.action` names. */
    takeEvents: () =>
      github.webhooks.deliveries.splice(0).map(({ event, action }) => [event, action].join(".")),
  };
}

export function getFirstItem<Item>([item]: Item[]): Item {
  if (item === undefined) throw new Error("getFirstItem requires a non-empty array");
  return item;
}
