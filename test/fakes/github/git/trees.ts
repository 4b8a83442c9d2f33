import type { ObjectStore } from "./object-store.ts";

export interface TreeEntry {
  path: string;
  mode: string;
  type: string;
  sha: string;
}

/** A change to the tree entry at `path`. A null `sha` deletes the file or directory. */
export interface TreeChange {
  path: string;
  mode: string;
  sha: string | null;
}

/** Tree entries by name. Names are latin1-decoded bytes, because they need not be valid UTF-8. */
type EntriesByName = Map<string, { mode: string; sha: string } | EntriesByName>;

const DIRECTORY_MODE = "40000";
const TYPES_BY_MODE: Record<string, string> = { [DIRECTORY_MODE]: "tree", "160000": "commit" };

/** Lists the top level of `treeish`, which is the id of a tree or a commit. */
export function listTreeEntries(objects: ObjectStore, treeish: string): TreeEntry[] {
  return readTree(objects, treeish).map(([name, { mode, sha }]) => ({
    path: Buffer.from(name, "latin1").toString(),
    mode: mode.padStart(6, "0"),
    type: TYPES_BY_MODE[mode] ?? "blob",
    sha,
  }));
}

export function findTreeEntry(objects: ObjectStore, treeish: string, path: string): TreeEntry | undefined {
  const [name, ...remainingNames] = path.split("/");
  let entry = listTreeEntries(objects, treeish).find((candidate) => candidate.path === name);
  if (remainingNames.length > 0)
    entry = entry?.type === "tree" ? findTreeEntry(objects, entry.sha, remainingNames.join("/")) : undefined;
  return entry && { ...entry, path };
}

/** Applies `changes` in order to the tree or commit `base`, and returns the id of the new tree. */
export function writeTree(objects: ObjectStore, base: string | undefined, changes: TreeChange[]): string {
  const root: EntriesByName = new Map(base ? readTree(objects, base) : []);
  for (const { path, mode, sha } of changes) {
    const names = Buffer.from(path).toString("latin1").split("/");
    applyChange(objects, root, names, sha ? { mode, sha } : null);
  }
  return writeDirectory(objects, root);
}

function applyChange(
  objects: ObjectStore,
  directory: EntriesByName,
  [name = "", ...remainingNames]: string[],
  file: { mode: string; sha: string } | null,
): void {
  if (remainingNames.length === 0) {
    if (file) directory.set(name, file);
    else directory.delete(name);
    return;
  }
  let child = directory.get(name);
  if (!(child instanceof Map)) {
    const subtreeSha = child?.mode === DIRECTORY_MODE ? child.sha : undefined;
    if (!subtreeSha && !file) return;
    child = new Map(subtreeSha ? readTree(objects, subtreeSha) : []);
  }
  applyChange(objects, child, remainingNames, file);
  if (child.size > 0) directory.set(name, child);
  else directory.delete(name);
}

function writeDirectory(objects: ObjectStore, directory: EntriesByName): string {
  const records = [...directory].map(([name, entry]) => {
    const { mode, sha } =
      entry instanceof Map ? { mode: DIRECTORY_MODE, sha: writeDirectory(objects, entry) } : entry;
    const bytes = Buffer.concat([Buffer.from(`${mode} ${name}\0`, "latin1"), Buffer.from(sha, "hex")]);
    // Git sorts a directory as if its name ended with a slash.
    return { sortKey: mode === DIRECTORY_MODE ? `${name}/` : name, bytes };
  });
  records.sort((a, b) => (a.sortKey < b.sortKey ? -1 : 1));
  return objects.writeObject("tree", Buffer.concat(records.map(({ bytes }) => bytes)));
}

function readTree(objects: ObjectStore, treeish: string): [string, { mode: string; sha: string }][] {
  const object = objects.readObject(treeish);
  if (object?.type === "commit") return readTree(objects, object.content.toString("latin1", 5, 45));
  if (object?.type !== "tree") throw new Error(`${treeish} is neither a tree nor a commit`);
  const records = object.content.toString("latin1").matchAll(/(\d+) ([^\0]+)\0(.{20})/gs);
  return [...records].map(([, mode = "", name = "", sha = ""]) => [
    name,
    { mode, sha: Buffer.from(sha, "latin1").toString("hex") },
  ]);
}
