import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";
import { listCheckRunSnapshots } from "#/test/fakes/github/handles/snapshots.ts";
import type {
  IssueComment,
  Pull,
  Repository,
  Review,
  ReviewComment,
  Thread,
} from "#/test/fakes/github/model/entities.ts";
import { formatFullName, type GitHubState } from "#/test/fakes/github/model/github-state.ts";
import { getPullStatus } from "#/test/fakes/github/model/pulls.ts";
import { listVisibleComments, listVisibleThreads } from "#/test/fakes/github/model/threads.ts";
import { escapeHtml } from "#/test/fakes/github/registration/pages.ts";
import { buildWebUrl } from "#/test/fakes/github/views/links.ts";

/** A rendered page. `title` and `content` are HTML. */
export type RenderedPage = { title: string; content: string };

const renderList = (htmlItems: string[]) =>
  `<ul>${htmlItems.map((htmlItem) => `<li>${htmlItem}</li>`).join("")}</ul>`;
const renderRepositoryLink = (repository: Repository) =>
  `<a href="/${formatFullName(repository)}">${formatFullName(repository)}</a>`;

export function renderHomePage({ repositories }: GitHubState): RenderedPage {
  const introHtml =
    "<p>This stands in for GitHub. The App is installed on all of its repositories already:</p>";
  return {
    title: "Simulated GitHub",
    content: introHtml + renderList(repositories.map(renderRepositoryLink)),
  };
}

export function renderRepositoryPage(repository: Repository): RenderedPage {
  const fullName = formatFullName(repository);
  const pullLinks = repository.pulls
    .toReversed()
    .map(
      (pull) =>
        `<a href="/${fullName}/pull/${pull.number}">${escapeHtml(pull.title)}</a> #${pull.number}, ${getPullStatus(pull)}`,
    );
  return {
    title: fullName,
    content: pullLinks.length > 0 ? renderList(pullLinks) : "<p>It has no pull requests.</p>",
  };
}

export function renderCommitPage(repository: Repository, sha: string): RenderedPage {
  const { message, authorName, parents } = repository.git.getCommit(sha);
  const diffHtml = parents[0] ? renderDiff(repository, `${parents[0]}..${sha}`) : "";
  return {
    title: `Commit ${sha.slice(0, 7)}`,
    content: `<p>By ${authorName} in ${renderRepositoryLink(repository)}</p>${renderMarkdown(message)}${diffHtml}`,
  };
}

export function renderPullPage(githubState: GitHubState, pull: Pull): RenderedPage {
  const { repository, author, headBranch, baseBranch } = pull;
  const renderComment = (post: IssueComment | Review | ReviewComment, actionHtml: string) =>
    `<header id="${new URL(buildWebUrl(githubState, post)).hash.slice(1)}"><b>${post.author.login}</b> ${actionHtml}</header>${renderMarkdown(post.body)}`;
  const renderThread = (thread: Thread) => {
    const locationHtml = `on <code>${escapeHtml(thread.anchor.path)}:${thread.anchor.line}</code>${thread.resolvedBy ? " (resolved)" : ""}`;
    return listVisibleComments(thread)
      .map((comment, index) => renderComment(comment, index === 0 ? locationHtml : "replied"))
      .join("");
  };
  const reviews = pull.reviews.filter(({ body, state }) => body && state !== "PENDING");
  const timelineEntries = [
    ...pull.comments.map((timelineItem) => ({
      id: timelineItem.id,
      html: renderComment(timelineItem, "commented"),
    })),
    ...reviews.map((timelineItem) => ({
      id: timelineItem.id,
      html: renderComment(timelineItem, `reviewed: ${timelineItem.state.toLowerCase().replace("_", " ")}`),
    })),
    ...listVisibleThreads(pull).map((timelineItem) => ({
      id: timelineItem.id,
      html: renderThread(timelineItem),
    })),
  ].sort((a, b) => a.id - b.id);
  const checkLabels = listCheckRunSnapshots(repository, pull.head).map(
    ({ name, status, conclusion }) => `${name}: ${(conclusion ?? status).replace("_", " ")}`,
  );
  return {
    title: `${escapeHtml(pull.title)} #${pull.number}`,
    content: `<p>${author.login}, from <code>${headBranch}</code> into <code>${baseBranch}</code> of ${renderRepositoryLink(repository)}. It is ${getPullStatus(pull)}.</p>
${renderMarkdown(pull.body)}${timelineEntries.map(({ html }) => `<article>${html}</article>`).join("")}
<form method="post"><label>Comment as maintainer, and reload for the answer
<textarea name="body" rows="3" maxlength="5000" required placeholder="@tribunal help"></textarea></label><button>Comment</button></form>
<h2>Checks</h2>${renderList(checkLabels)}<h2>Files changed</h2>${renderDiff(repository, `${pull.base}...${pull.head}`)}`,
  };
}

function renderDiff({ git }: Repository, range: string) {
  const fileSections = git.computeDiff(range).map(({ newPath, oldPath, hunks }) => {
    const htmlLines = hunks
      .flat()
      .filter(({ oldLineNumber, newLineNumber }) => oldLineNumber ?? newLineNumber)
      .map(({ oldLineNumber, newLineNumber, text }) => {
        const tag = oldLineNumber && newLineNumber ? "span" : newLineNumber ? "ins" : "del";
        return `<${tag}>${escapeHtml(text)}</${tag}>`;
      });
    return `<article><header><code>${escapeHtml(newPath ?? oldPath)}</code></header><pre>${htmlLines.join("\n")}</pre></article>`;
  });
  return fileSections.join("");
}

/**
 * Renders `text` with raw HTML allowed, because Tribunal uses it for collapsed sections. The content security policy
 * blocks scripts.
 */
function renderMarkdown(text: string) {
  return micromark(text, { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] });
}
