import { authorizeCaller } from "#/test/fakes/github/auth/access.ts";
import type { Repository } from "#/test/fakes/github/model/entities.ts";
import { createUnimplementedError, HttpError } from "#/test/fakes/github/model/errors.ts";
import { getBranchTip } from "#/test/fakes/github/model/repositories.ts";
import { toCommitNode } from "./commit.ts";
import { toIssueNode, toPullNode } from "./pull.ts";
import { toRepositorySummaryNode } from "./repository-summary.ts";
import type { GraphNode, Viewer } from "./resolver.ts";

const MAX_BLOB_TEXT_BYTES = 512_000;
/** The number of bytes that git scans for a NUL. */
const BINARY_PROBE_BYTES = 8000;

export function toRepositoryNode(viewer: Viewer, repository: Repository): GraphNode {
  const { caller } = viewer;
  const { defaultBranch } = repository;
  return {
    ...toRepositorySummaryNode(viewer, repository),
    defaultBranchRef: () => {
      authorizeCaller(caller, repository, { permission: "contents:read" });
      return {
        name: defaultBranch,
        target: toCommitNode(viewer, repository, getBranchTip(repository, defaultBranch)),
      };
    },
    object: ({ expression, oid }: { expression?: string; oid?: string }) => {
      authorizeCaller(caller, repository, { permission: "contents:read" });
      return resolveObjectNode(viewer, repository, expression ?? oid ?? "");
    },
    issueOrPullRequest: ({ number }: { number: number }) => {
      const issueOrPull = [...repository.issues, ...repository.pulls].find(
        (candidate) => candidate.number === number,
      );
      if (!issueOrPull)
        throw new HttpError(
          404,
          `Could not resolve to an issue or pull request with the number of ${number}.`,
        );
      if (issueOrPull.kind === "Issue") return toIssueNode(viewer, issueOrPull);
      authorizeCaller(caller, repository, { permission: "pull_requests:read" });
      return toPullNode(viewer, issueOrPull);
    },
    pullRequest: ({ number }: { number: number }) => {
      authorizeCaller(caller, repository, { permission: "pull_requests:read" });
      const pull = (viewer.githubState.laggingPullsByRepository?.get(repository) ?? repository.pulls).find(
        (candidate) => candidate.number === number,
      );
      if (!pull) throw new HttpError(404, `Could not resolve to a PullRequest with the number of ${number}.`);
      return toPullNode(viewer, pull);
    },
  };
}

function resolveObjectNode(viewer: Viewer, repository: Repository, expression: string): GraphNode | null {
  const [revision = "", ...pathSegments] = expression.split(":");
  if (/[~^]|@\{|^@$/.test(revision)) throw createUnimplementedError(`the revision ${revision}`);
  const branch = revision === "HEAD" ? repository.defaultBranch : revision.replace(/^refs\/heads\//, "");
  const commit = /^[0-9a-f]{40}$/.test(revision) ? revision : repository.tipShasByBranch.get(branch);
  const object = commit && repository.git.findObject([commit, ...pathSegments].join(":"));
  if (!object) return null;

  const { oid, type, content } = object;
  if (type === "commit") return toCommitNode(viewer, repository, oid);
  if (type === "tree") return { __typename: "Tree", oid, entries: () => parseTreeEntries(content) };
  const isBinary = content.subarray(0, BINARY_PROBE_BYTES).includes(0);
  return {
    __typename: "Blob",
    oid,
    byteSize: content.length,
    isBinary,
    isTruncated: content.length > MAX_BLOB_TEXT_BYTES,
    text: isBinary ? null : content.toString("utf8", 0, MAX_BLOB_TEXT_BYTES),
  };
}

/** Parses the raw tree object `tree`, in which each entry is a mode, a space, a name, a NUL and a 20-byte id. */
function parseTreeEntries(tree: Buffer): GraphNode[] {
  return [...tree.toString("latin1").matchAll(/(\d+) ([^\0]+)\0.{20}/gs)].map(([, mode, name = ""]) => ({
    name: Buffer.from(name, "latin1").toString(),
    type: mode === "40000" ? "tree" : mode === "160000" ? "commit" : "blob",
  }));
}
