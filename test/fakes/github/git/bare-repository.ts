import { execFileSync } from "node:child_process";
import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { dirname, join } from "node:path";
import { LRUCache } from "lru-cache";
import { type Commit, type GitSignature, parseCommit, writeCommit } from "./commits.ts";
import { type FileDiff, parseDiff } from "./diff.ts";
import { type GitObject, ObjectStore } from "./object-store.ts";
import { findTreeEntry, listTreeEntries, type TreeChange, type TreeEntry, writeTree } from "./trees.ts";

export type { Commit, GitSignature };

type FileContent = string | Buffer;
/**
 * Maps each path to its content, or to null to delete the file. `mode` is a git mode: "100755", "120000", or "160000"
 * with a SHA as content.
 */
export type FilesByPath = Record<string, FileContent | null | { content: FileContent; mode: string }>;

export const GIT_ENV = {
  PATH: process.env.PATH,
  NODE_ENV: process.env.NODE_ENV,
  GIT_CONFIG_GLOBAL: devNull,
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_TERMINAL_PROMPT: "0",
};

const REPOSITORY_CONFIG = `[core]
  repositoryformatversion = 0
  bare = true
  quotePath = false
  fsync = none
[gc]
  auto = 0
[maintenance]
  auto = false
[uploadpack]
  allowReachableSHA1InWant = true
  allowFilter = true
`;

/**
 * Caches diffs by the ids of their two trees. All repositories share the cache, because many tests commit the same
 * files.
 */
const diffsByTreeOids = new LRUCache<string, FileDiff[]>({ max: 500 });

/** A bare git repository. Git runs synchronously, so that each request updates the fake atomically. */
export class BareRepository {
  readonly objects: ObjectStore;
  readonly #outputCache = new Map<string, Buffer>();
  readonly #looseCommitsByOid = new Map<string, Commit>();
  /** Makes author dates unique. Otherwise identical commits made in the same second would have the same SHA. */
  #commitCount = 0;
  readonly dir: string;

  constructor(dir: string, defaultBranch: string) {
    this.dir = dir;
    for (const subdirectory of ["objects", "refs"]) mkdirSync(join(dir, subdirectory), { recursive: true });
    writeFileSync(join(dir, "HEAD"), `ref: refs/heads/${defaultBranch}\n`);
    writeFileSync(join(dir, "config"), REPOSITORY_CONFIG);
    this.objects = new ObjectStore(join(dir, "objects"), (oid) => this.#readObjectWithGit(oid));
  }

  setRef(ref: string, oid: string): void {
    const stagedRefPath = join(this.dir, "staged-ref");
    writeFileSync(stagedRefPath, `${oid}\n`);
    mkdirSync(dirname(join(this.dir, ref)), { recursive: true });
    renameSync(stagedRefPath, join(this.dir, ref));
  }

  deleteRef(ref: string): void {
    rmSync(join(this.dir, ref));
  }

  createCommit(
    parent: string | undefined,
    files: FilesByPath,
    commitMessage: string,
    signature: GitSignature,
  ): string {
    const treeChanges = Object.entries(files).map(([path, file]) => this.#toTreeChange(path, file));
    return writeCommit(this.objects, {
      tree: writeTree(this.objects, parent, treeChanges),
      parents: parent ? [parent] : [],
      message: commitMessage,
      author: { ...signature, timeMs: signature.timeMs - 1000 * this.#commitCount++ },
      committer: signature,
    });
  }

  #toTreeChange(path: string, file: FilesByPath[string]): TreeChange {
    if (file === null) return { path, mode: "000000", sha: null };
    const { content, mode } =
      typeof file === "string" || Buffer.isBuffer(file) ? { content: file, mode: "100644" } : file;
    return {
      path,
      mode,
      sha: mode === "160000" ? String(content) : this.objects.writeObject("blob", content),
    };
  }

  /** Fetches `revision` and its history from the local repository in `sourceDirectory`, and returns its SHA. */
  importRevision(sourceDirectory: string, revision: string): string {
    const oid = this.runGit(["-C", sourceDirectory, "rev-parse", "--verify", `${revision}^{commit}`]);
    this.#execGit(["fetch", "--quiet", "--no-tags", "--update-shallow", sourceDirectory, oid]);
    return oid;
  }

  /** Rebases `head` onto `base`, or merges `base` into it. Throws on a conflict. */
  rebaseOrMerge(
    strategy: "rebase" | "merge",
    head: string,
    base: string,
    signature: GitSignature,
    flags: string[] = [],
  ): string {
    const worktreePath = `${this.dir}.worktree`;
    const worktreeArguments = [
      "-C",
      worktreePath,
      "-c",
      `user.name=${signature.name}`,
      "-c",
      `user.email=${signature.email}`,
    ];
    this.#execGit(["worktree", "add", "--quiet", "--detach", worktreePath, head]);
    try {
      this.#execGit([...worktreeArguments, strategy, "--quiet", ...flags, base], undefined, {
        GIT_COMMITTER_DATE: `${Math.floor(signature.timeMs / 1000)} +0000`,
      });
      return this.runGit([...worktreeArguments, "rev-parse", "HEAD"]);
    } finally {
      this.#execGit(["worktree", "remove", "--force", worktreePath]);
    }
  }

  /** Returns the commits in `base..head`, oldest first. */
  listCommitsBetween(base: string, head: string): Commit[] {
    const [baseHistory, headHistory] = [this.findLinearHistory(base), this.findLinearHistory(head)];
    if (!baseHistory || !headHistory) return this.#readLog(["--reverse", "--topo-order", `${base}..${head}`]);
    return [...new Set(headHistory).difference(new Set(baseHistory))].reverse();
  }

  /** Returns the commits reachable from `oid`, newest first. */
  listHistory(oid: string): Commit[] {
    return this.findLinearHistory(oid) ?? this.#readLog(["--topo-order", oid]);
  }

  /** Returns the history of `oid`, newest first, or undefined if it contains a merge or a packed commit. */
  findLinearHistory(oid: string): Commit[] | undefined {
    const commits: Commit[] = [];
    for (let currentOid: string | undefined = oid; currentOid; currentOid = commits.at(-1)?.parents[0]) {
      const commit = this.#findLooseCommit(currentOid);
      if (!commit || commit.parents.length > 1) return undefined;
      commits.push(commit);
    }
    return commits;
  }

  #findLooseCommit(oid: string): Commit | undefined {
    const object = this.#looseCommitsByOid.has(oid) ? undefined : this.objects.readLooseObject(oid);
    if (object?.type === "commit") this.#looseCommitsByOid.set(oid, parseCommit(object));
    return this.#looseCommitsByOid.get(oid);
  }

  getCommit(oid: string): Commit {
    return this.#findLooseCommit(oid) ?? (this.#readLog(["-1", oid])[0] as Commit);
  }

  hasCommit(oid: string): boolean {
    return this.objects.readObject(oid)?.type === "commit";
  }

  /** Returns the object identified by `name`, which has the form `SHA` or `SHA:path`. */
  findObject(name: string): GitObject | undefined {
    const [, oid = "", path] = /^([^:]*)(?::(.*))?$/s.exec(name) ?? [];
    if (path === undefined) return this.objects.readObject(oid);
    // Git resolves the unusual forms, such as an empty path or a trailing slash.
    if (!this.#findLooseCommit(oid) || /(^|\/)\.{0,2}(\/|$)/.test(path)) return this.#readObjectWithGit(name);
    const entry = this.findEntry(oid, path);
    return entry && this.objects.readObject(entry.sha);
  }

  #readObjectWithGit(name: string): GitObject | undefined {
    const output = this.#readCachedOutput(["cat-file", "--batch"], `${name}\n`);
    const headerEnd = output.indexOf("\n");
    const [, oid, type] = /^([0-9a-f]{40}) (\w+) \d+$/.exec(output.toString("utf8", 0, headerEnd)) ?? [];
    return oid && type ? { oid, type, content: output.subarray(headerEnd + 1, -1) } : undefined;
  }

  /** Returns the diff of `range`, which is `a..b`, or `a...b` to start at the merge base. */
  computeDiff(range: string): FileDiff[] {
    const [fromOid = "", separator, toOid = ""] = range.split(/(\.{2,3})/);
    const treeOids = [separator === "..." ? this.#findMergeBase(fromOid, toOid) : fromOid, toOid].map(
      (oid) => this.getCommit(oid).tree,
    );
    const diff =
      diffsByTreeOids.get(treeOids.join()) ??
      parseDiff(this.#execGit(["diff", "--find-renames", "--unified=3", ...treeOids]).toString());
    diffsByTreeOids.set(treeOids.join(), diff);
    return diff;
  }

  /** Throws if `firstOid` and `secondOid` have no common ancestor. */
  #findMergeBase(firstOid: string, secondOid: string): string {
    const ancestors = new Set(this.findLinearHistory(firstOid));
    const mergeBase = this.findLinearHistory(secondOid)?.find((commit) => ancestors.has(commit));
    return mergeBase?.oid ?? this.runGitCached(["merge-base", firstOid, secondOid]);
  }

  /** Returns the entry of `treeish` at `path`, which is a literal path, not a pattern. */
  findEntry(treeish: string, path: string): TreeEntry | undefined {
    return findTreeEntry(this.objects, treeish, path);
  }

  listEntries(treeish: string): TreeEntry[] {
    return listTreeEntries(this.objects, treeish);
  }

  #readLog(revisions: string[]): Commit[] {
    const output = this.#readCachedOutput([
      "log",
      "-z",
      "--format=%H%n%T%n%P%n%an%n%ae%n%ct%n%B",
      ...revisions,
    ]).toString();
    return output
      .split("\0")
      .filter(Boolean)
      .map((entry) => {
        const [
          oid = "",
          tree = "",
          parentList = "",
          authorName = "",
          authorEmail = "",
          committedAtSeconds,
          ...messageLines
        ] = entry.split("\n");
        const committedAtMs = Number(committedAtSeconds) * 1000;
        const parents = parentList.split(" ").filter(Boolean);
        return {
          oid,
          tree,
          parents,
          authorName,
          authorEmail,
          committedAtMs,
          message: messageLines.join("\n").trimEnd(),
        };
      });
  }

  #readCachedOutput(args: string[], input?: string): Buffer {
    const cacheKey = JSON.stringify([args, input]);
    const output = this.#outputCache.get(cacheKey) ?? this.#execGit(args, input);
    this.#outputCache.set(cacheKey, output);
    return output;
  }

  /** Runs git and caches its output, so `args` must identify revisions only by SHA. */
  runGitCached(args: string[]): string {
    return this.#readCachedOutput(args).toString().trim();
  }

  runGit(args: string[], input?: FileContent): string {
    return this.#execGit(args, input).toString().trim();
  }

  #execGit(args: string[], input?: FileContent, env = {}): Buffer {
    return execFileSync("git", args, {
      cwd: this.dir,
      env: { ...GIT_ENV, ...env },
      input,
      stdio: "pipe",
      maxBuffer: 2 ** 30,
    });
  }
}
