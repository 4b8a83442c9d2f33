import type { Commit } from "#/test/fakes/github/git/bare-repository.ts";
import type { Repository } from "#/test/fakes/github/model/entities.ts";
import { formatNoreplyEmail } from "#/test/fakes/github/model/github-state.ts";
import { toUserNode } from "./actors.ts";
import { buildCheckFields } from "./checks.ts";
import { buildConnection, type GraphNode, type PagingArguments, type Viewer } from "./resolver.ts";

const MAX_HEADLINE_LENGTH = 72;
const GITHUB_SIGNATURE = {
  __typename: "GpgSignature",
  isValid: true,
  wasSignedByGitHub: true,
  state: "VALID",
};

export function toCommitNode(
  viewer: Viewer,
  repository: Repository,
  oid: string,
  loadedCommit?: Commit,
): GraphNode {
  const { githubState } = viewer;
  const getCommitDetails = () => loadedCommit ?? repository.git.getCommit(oid);
  return {
    __typename: "Commit",
    oid,
    message: () => getCommitDetails().message,
    messageHeadline: () => formatHeadline(getCommitDetails().message),
    committedDate: () => githubState.formatTimestamp(getCommitDetails().committedAtMs),
    author: () => {
      const { authorName: name, authorEmail: email } = getCommitDetails();
      return {
        name,
        email,
        user: toUserNode(
          [...githubState.accountsByLogin.values()].find((account) => formatNoreplyEmail(account) === email),
        ),
      };
    },
    tree: () => ({ oid: getCommitDetails().tree }),
    parents: (paging: PagingArguments) =>
      buildConnection(getCommitDetails().parents, paging, (parent) =>
        toCommitNode(viewer, repository, parent),
      ),
    signature: repository.verifiedCommits.has(oid) ? GITHUB_SIGNATURE : null,
    ...buildCheckFields(viewer, repository, oid),
  };
}

function formatHeadline(message: string): string {
  const [line = ""] = message.split("\n");
  return line.length > MAX_HEADLINE_LENGTH ? `${line.slice(0, MAX_HEADLINE_LENGTH - 3)}…` : line;
}
