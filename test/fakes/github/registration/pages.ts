import { randomBytes } from "node:crypto";
import { renderHtmlPage } from "#/test/fakes/github/auth/web-flow.ts";
import type { GitHubServices, HttpRequest, HttpResponse } from "#/test/fakes/github/http/messages.ts";
import { getDefaultAdmin, installOnRepository } from "#/test/fakes/github/model/repositories.ts";
import { manifestSchema } from "./manifest.ts";

const CODE_LIFETIME_MS = 3_600_000;
const NEW_APP_PATH = /^(?:\/organizations\/([^/]+))?\/settings\/apps\/new$/;
const NEW_INSTALLATION_PATH = /^\/github-apps\/([^/]+)\/installations\/new$/;

export const isAppPage = (path: string) => NEW_APP_PATH.test(path) || NEW_INSTALLATION_PATH.test(path);

/** Serves the pages for creating and installing the App, with `maintainer` signed in. */
export function serveAppPage(services: GitHubServices, request: HttpRequest): HttpResponse {
  const form = new URLSearchParams(request.body.toString());
  return (NEW_APP_PATH.test(request.url.pathname) ? createApp : installApp)(services, request.url, form);
}

/** Renders a confirmation form for the manifest in `form`. If `form` also has `confirm`, redirects with a code. */
function createApp(
  { githubState, registration }: GitHubServices,
  url: URL,
  form: URLSearchParams,
): HttpResponse {
  const [, organization] = NEW_APP_PATH.exec(url.pathname) ?? [];
  const owner = organization
    ? githubState.accountsByLogin.get(organization.toLowerCase())
    : getDefaultAdmin(githubState);
  if (!owner || (organization && owner.kind !== "Organization")) return renderHtmlPage(404, "Page not found");
  const manifestJson = form.get("manifest") ?? "null";
  const { data: manifest, error } = manifestSchema.safeParse(JSON.parse(manifestJson));
  if (!manifest) {
    const errorMessages = error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`);
    githubState.violations.push(...errorMessages);
    return renderHtmlPage(422, "Invalid GitHub App configuration", escapeHtml(errorMessages.join("; ")));
  }
  if (!form.has("confirm")) {
    const button = `<button name="confirm">Create GitHub App for ${owner.login}</button>`;
    const fieldsHtml = `<input type="hidden" name="manifest" value="${escapeHtml(manifestJson)}">${button}`;
    return renderHtmlPage(200, "Create GitHub App", `<form method="post">${fieldsHtml}</form>`);
  }
  const code = randomBytes(20).toString("hex");
  registration.grantsByCode.set(code, {
    manifest,
    owner,
    expiresAtMs: githubState.getTimeMs() + CODE_LIFETIME_MS,
  });
  return redirectWithState(manifest.redirect_url, url, { code });
}

/** Installs the App on all repositories of the posted `account`, or else renders the account selection. */
function installApp(
  { githubState, registration: { manifest } }: GitHubServices,
  url: URL,
  form: URLSearchParams,
): HttpResponse {
  if (!githubState.hasApp || NEW_INSTALLATION_PATH.exec(url.pathname)?.[1] !== githubState.app.slug)
    return renderHtmlPage(404, "Page not found");
  const eligibleAccounts = [...new Set(githubState.repositories.map(({ owner }) => owner))].filter(
    (owner) => manifest?.public !== false || owner === githubState.app.owner,
  );
  const selectedAccount = eligibleAccounts.find(({ login }) => login === form.get("account"));
  if (!selectedAccount) {
    const buttons = eligibleAccounts.map(
      ({ login }) => `<button name="account" value="${login}">Install on ${login}</button>`,
    );
    return renderHtmlPage(
      200,
      `Install ${githubState.app.slug}`,
      `<form method="post">${buttons.join(" ")}</form>`,
    );
  }
  for (const repository of githubState.repositories) {
    if (repository.owner === selectedAccount && !githubState.findRepositoryInstallation(repository))
      installOnRepository(githubState, repository);
  }
  if (!manifest?.setup_url) return renderHtmlPage(200, `${githubState.app.slug} was installed`);
  const installation_id = String(githubState.findAccountInstallation(selectedAccount)?.id);
  return redirectWithState(manifest.setup_url, url, { installation_id, setup_action: "install" });
}

function redirectWithState(
  targetUrl: string,
  requestUrl: URL,
  queryParameters: Record<string, string>,
): HttpResponse {
  const state = requestUrl.searchParams.get("state");
  const query = new URLSearchParams({ ...queryParameters, ...(state && { state }) });
  return { status: 302, headers: { location: `${targetUrl}?${query}` } };
}

export function escapeHtml(text: string): string {
  return text.replace(/[&<"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
