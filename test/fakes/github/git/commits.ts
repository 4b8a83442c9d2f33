import type { GitObject, ObjectStore } from "./object-store.ts";

export interface GitSignature {
  name: string;
  email: string;
  timeMs: number;
}

export interface NewCommit {
  tree: string;
  parents: string[];
  message: string;
  author: GitSignature;
  committer: GitSignature;
  signature?: string;
}

export interface Commit {
  oid: string;
  tree: string;
  parents: string[];
  authorName: string;
  authorEmail: string;
  committedAtMs: number;
  message: string;
}

export function writeCommit(objects: ObjectStore, commit: NewCommit): string {
  const formatIdentity = ({ name, email, timeMs }: GitSignature) =>
    `${name} <${email}> ${Math.floor(timeMs / 1000)} +0000`;
  const headers = [
    `tree ${commit.tree}`,
    ...commit.parents.map((parent) => `parent ${parent}`),
    `author ${formatIdentity(commit.author)}`,
    `committer ${formatIdentity(commit.committer)}`,
    ...(commit.signature ? [`gpgsig ${commit.signature.replaceAll("\n", "\n ")}`] : []),
  ];
  return objects.writeObject("commit", `${headers.join("\n")}\n\n${commit.message}`);
}

export function parseCommit({ oid, content }: GitObject): Commit {
  const text = content.toString();
  const headerText = text.slice(0, text.indexOf("\n\n"));
  const [, authorName = "", authorEmail = ""] = /^author (.*?) <(.*)>/m.exec(headerText) ?? [];
  return {
    oid,
    tree: headerText.slice(5, 45),
    parents: headerText.match(/(?<=^parent )\w+/gm) ?? [],
    authorName,
    authorEmail,
    committedAtMs: Number(/^committer .*> (\d+)/m.exec(headerText)?.[1]) * 1000,
    message: text.slice(headerText.length + 2).trimEnd(),
  };
}
