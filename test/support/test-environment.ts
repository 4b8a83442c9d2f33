import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import {
  type FakeGitHub,
  type GitHubOptions,
  type PullHandle,
  type RepositoryHandle,
  startGitHub,
} from "#/test/fakes/github/index.ts";
import { type ModelOptions, startModel } from "#/test/fakes/model/index.ts";
import { createDataDirectory, createTestDatabaseEnv, removeTestDatabase } from "./database.ts";
import { createScriptedPanel, type PanelScript } from "./scripted-panel.ts";

export type TestEnvironmentOptions = Partial<PanelScript> & {
  /** The operator's policy. The defaults are `mode: decide` and `quiet_seconds: 0`. */
  policy?: Partial<Policy>;
  env?: Record<string, string>;
  /** An existing Postgres database, which `close` does not drop. By default a new database is created. */
  databaseUrl?: string;
  github?: GitHubOptions;
  model?: Omit<ModelOptions, "script">;
};

export type TestEnvironment = Awaited<ReturnType<typeof createTestEnvironment>>;

export const COLLABORATOR_ROLES = {
  author: "write",
  colleague: "write",
  maintainer: "admin",
  triager: "triage",
} as const;

/** Environment overrides that unset all credentials, so that the instance requires setup. */
export const NO_CREDENTIALS_ENV = {
  GITHUB_APP_ID: "",
  GITHUB_PRIVATE_KEY: "",
  GITHUB_WEBHOOK_SECRET: "",
  GITHUB_CLIENT_ID: "",
  GITHUB_CLIENT_SECRET: "",
  ANTHROPIC_API_KEY: "",
};

/** Starts the fake GitHub and model servers and creates a database. `env` configures a runtime to use them. */
export async function createTestEnvironment({
  policy,
  env,
  databaseUrl,
  github: gitHubOptions,
  model: modelOptions,
  ...panelOverrides
}: TestEnvironmentOptions = {}) {
  const panel = createScriptedPanel(panelOverrides);
  const [github, model, databaseEnv] = await Promise.all([
    startGitHub(gitHubOptions),
    startModel({ ...modelOptions, script: panel.script }),
    databaseUrl ? { TRIBUNAL_DATA_DIR: createDataDirectory() } : createTestDatabaseEnv(),
  ]);
  const policyFile = join(databaseEnv.TRIBUNAL_DATA_DIR, "policy.yml");
  writeFileSync(policyFile, stringify({ mode: "decide", quiet_seconds: 0, ...policy }));
  return {
    github,
    model,
    panel,
    env: {
      ...databaseEnv,
      ...(databaseUrl && { DATABASE_URL: databaseUrl }),
      GITHUB_URL: github.url,
      GITHUB_APP_ID: String(github.app.id),
      GITHUB_PRIVATE_KEY: github.app.privateKey,
      GITHUB_WEBHOOK_SECRET: github.app.webhookSecret,
      GITHUB_CLIENT_ID: github.app.clientId,
      GITHUB_CLIENT_SECRET: github.app.clientSecret,
      ANTHROPIC_API_KEY: model.apiKey,
      ANTHROPIC_BASE_URL: model.url,
      TRIBUNAL_POLICY_FILE: policyFile,
      TRIBUNAL_SWEEP_SECONDS: "3600",
      TRIBUNAL_DRAIN_SECONDS: "0",
      LOG_LEVEL: "error",
      ...env,
    },
    close: () => Promise.all([github.close(), model.close(), removeTestDatabase(databaseEnv)]),
  };
}

/**
 * Returns whether `requests` includes a listing of the pull requests of `fullName`, which is the last step of a sweep.
 */
export function isRepositorySwept({ requests }: FakeGitHub, { fullName }: RepositoryHandle) {
  return requests.some(({ path }) => path.endsWith(`/repos/${fullName}/pulls`));
}

const BOT_LOGIN = "tribunal[bot]";

/** Returns the App's reviews, comments and check run on `pull`. */
export function getBotOutput(pull: PullHandle) {
  const comments = pull.comments.filter(({ author }) => author === BOT_LOGIN);
  const isSummary = ({ body }: { body: string }) => body.startsWith("<!-- tribunal:v1 summary -->");
  const reviews = pull.reviews.filter(({ author, body }) => author === BOT_LOGIN && body);
  return {
    reviews,
    states: reviews.map(({ state }) => state),
    summaries: comments.filter(isSummary).map(({ body }) => body),
    summary: comments.find(isSummary)?.body,
    /** The App's issue comments, except the summary. */
    commentBodies: comments.filter((comment) => !isSummary(comment)).map(({ body }) => body),
    check: pull.checkRuns.findLast(({ name }) => name === "Tribunal"),
    getThreadByTitle(title: string) {
      const thread = pull.threads.find(({ comments }) => comments[0]?.body.includes(title));
      if (!thread) throw new Error(`No thread of pull request #${pull.number} contains the title "${title}"`);
      return thread;
    },
  };
}
