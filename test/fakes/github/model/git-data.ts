import { type NewCommit, writeCommit } from "#/test/fakes/github/git/commits.ts";
import { findObjectType } from "#/test/fakes/github/git/plumbing.ts";
import { type TreeChange, writeTree } from "#/test/fakes/github/git/trees.ts";
import type { Repository } from "./entities.ts";
import { ContractViolation, createUnimplementedError, HttpError } from "./errors.ts";
import type { GitHubState } from "./github-state.ts";

/** A tree entry, in the REST request format. */
export interface NewTreeEntry extends Partial<TreeChange> {
  type?: string;
  content?: string;
}

export function createBlob({ git }: Repository, content: string, encoding = "utf-8"): string {
  if (encoding !== "utf-8" && encoding !== "base64")
    throw new ContractViolation(422, `encoding must be utf-8 or base64, not "${encoding}"`);
  const bytes = Buffer.from(content, encoding);
  if (encoding === "base64" && bytes.toString("base64") !== content.replace(/\s/g, "")) {
    throw new ContractViolation(422, "content is not valid Base64");
  }
  return git.objects.writeObject("blob", bytes);
}

/** Creates a tree from `entries` on top of `base`, an optional tree or commit id. */
export function createTree(
  repository: Repository,
  base: string | undefined,
  entries: NewTreeEntry[],
): string {
  const { git } = repository;
  if (entries.length === 0) throw new HttpError(422, "Invalid tree info");
  if (base !== undefined && !["tree", "commit"].includes(findObjectType(git, base) ?? "")) {
    throw new HttpError(422, "base_tree is not a valid tree oid");
  }
  return writeTree(
    git.objects,
    base,
    entries.map((entry) => toTreeChange(repository, base, entry)),
  );
}

export function createCommit({ git }: Repository, commit: NewCommit): string {
  if (findObjectType(git, commit.tree) !== "tree") throw new HttpError(422, "Tree SHA does not exist");
  if (commit.parents.some((parent) => findObjectType(git, parent) !== "commit")) {
    throw new HttpError(422, "Parent SHA does not exist or is not a commit object");
  }
  return writeCommit(git.objects, commit);
}

/** Writes `commit` with a unique signature, so that its SHA is unique even within one second. */
export function createSignedCommit(
  githubState: GitHubState,
  repository: Repository,
  commit: Omit<NewCommit, "committer" | "signature">,
): string {
  const oid = createCommit(repository, {
    ...commit,
    committer: { name: "GitHub", email: "noreply@github.com", timeMs: githubState.getTimeMs() },
    signature: `-----BEGIN PGP SIGNATURE-----\n\n${githubState.generateId()}\n-----END PGP SIGNATURE-----`,
  });
  repository.verifiedCommits.add(oid);
  return oid;
}

function toTreeChange(repository: Repository, base: string | undefined, entry: NewTreeEntry): TreeChange {
  const { git } = repository;
  const { path = "", mode, type, sha, content } = entry;
  if (
    path
      .split("/")
      .some(
        (pathSegment) =>
          ["", ".", "..", ".git"].includes(pathSegment.toLowerCase()) || pathSegment.includes("\0"),
      )
  ) {
    throw new HttpError(422, "tree.path contains a malformed path component");
  }
  if (!mode) throw new ContractViolation(422, `Must supply a valid tree.mode for "${path}"`);
  if (mode === "040000" || mode === "160000") throw createUnimplementedError(`tree entries of mode ${mode}`);
  if (type && type !== "blob")
    throw new ContractViolation(422, `tree.type "${type}" does not match tree.mode "${mode}"`);
  if ((sha === undefined) === (content === undefined)) {
    throw new ContractViolation(
      422,
      `Must supply either tree.sha or tree.content for "${path}", and not both`,
    );
  }
  if (sha === null) {
    if (!base || git.findEntry(base, path)?.type !== "blob")
      throw new HttpError(422, "GitRPC::BadObjectState");
    return { path, mode, sha };
  }
  if (sha === undefined) return { path, mode, sha: createBlob(repository, content ?? "") };
  if (findObjectType(git, sha) !== "blob") throw new HttpError(422, `tree.sha ${sha} is not a valid blob`);
  return { path, mode, sha };
}
