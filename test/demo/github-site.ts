import { serveWebFlow } from "#/test/fakes/github/auth/web-flow.ts";
import type { HttpResponse, PageHandler } from "#/test/fakes/github/http/messages.ts";
import { addComment } from "#/test/fakes/github/model/comments.ts";
import {
  type RenderedPage,
  renderCommitPage,
  renderHomePage,
  renderPullPage,
  renderRepositoryPage,
} from "./github-pages.ts";

export const DEMO_BANNER_TEXT = "This is a demo. GitHub is simulated, and the model's answers are scripted.";

const DEMO_USER_LOGIN = "maintainer";
const PATH_PATTERN = /^\/([^/]+\/[^/]+)(?:\/pull\/(\d+))?(?:\/commits?\/([0-9a-f]{40}))?/;

const PAGE_STYLESHEET = `
:root { color-scheme: light dark; font: 14px/1.5 system-ui, sans-serif; --line: #8884; --tint: #8881 }
body { margin: 0 }
aside { padding: 6px 16px; text-align: center; background: var(--tint); border-bottom: 1px solid var(--line) }
main { max-width: 52rem; margin: auto; padding: 16px; overflow-wrap: anywhere }
article { margin: 16px 0; padding: 0 16px 8px; border: 1px solid var(--line); border-radius: 6px }
article > header { margin: 0 -16px 8px; padding: 8px 16px; background: var(--tint) }
pre { padding: 12px; overflow-x: auto; background: var(--tint) }
table { display: block; overflow-x: auto; border-collapse: collapse; overflow-wrap: normal }
td, th { padding: 4px 12px; border: 1px solid var(--line) }
ins, del { text-decoration: none; background: #2a43 }
del { background: #e443 }
textarea { display: block; box-sizing: border-box; width: 100%; margin: 8px 0; padding: 8px; font: inherit }
:target { outline: 2px solid Highlight }`;

/**
 * Returns a handler for simulated GitHub pages that link to `tribunalUrl`, with the visitor signed in and the App
 * already authorized.
 */
export function createGitHubSite(tribunalUrl: string): PageHandler {
  return (services, request) => {
    const { githubState } = services;
    const { pathname } = request.url;
    if (pathname === "/login/oauth/authorize")
      return serveWebFlow(services, {
        ...request,
        method: "POST",
        body: Buffer.from(`login=${DEMO_USER_LOGIN}`),
      });
    if (!request.headers.accept?.includes("text/html")) return undefined;

    const [, fullName = "", pullNumber, sha] = PATH_PATTERN.exec(pathname) ?? [];
    const repository = githubState.findRepository(fullName);
    const pull = repository?.pulls.find((candidate) => candidate.number === Number(pullNumber));
    if (pull && request.method === "POST") {
      const text = new URLSearchParams(request.body.toString()).get("body")?.trim();
      const comment = text && addComment(githubState, pull, githubState.ensureAccount(DEMO_USER_LOGIN), text);
      return {
        status: 303,
        headers: { location: comment ? `${pathname}#issuecomment-${comment.id}` : pathname },
      };
    }
    if (sha && repository?.git.hasCommit(sha))
      return renderLayout(renderCommitPage(repository, sha), tribunalUrl);
    return renderLayout(
      pull
        ? renderPullPage(githubState, pull)
        : repository
          ? renderRepositoryPage(repository)
          : renderHomePage(githubState),
      tribunalUrl,
    );
  };
}

function renderLayout({ title, content }: RenderedPage, tribunalUrl: string): HttpResponse {
  return {
    status: 200,
    headers: {
      "content-type": "text/html; charset=utf-8",
      "content-security-policy":
        "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'self'",
    },
    body: `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width"><title>${title}</title>
<link rel="icon" href="data:,"><style>${PAGE_STYLESHEET}</style>
<aside>${DEMO_BANNER_TEXT} <a href="${tribunalUrl}">Back to Tribunal</a></aside><main><h1>${title}</h1>${content}</main></html>`,
  };
}
