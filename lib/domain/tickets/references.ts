import type { Policy } from "#/lib/domain/policy/schema.ts";
import type { PullMetadata } from "#/lib/domain/pull/pull-metadata.ts";
import type { RepositoryName } from "#/lib/domain/pull/snapshot.ts";
import type { TextAuthors, TicketReference } from "./ticket.ts";

export type ReferenceQuery = {
  pullMetadata: Pick<PullMetadata, keyof TextAuthors>;
  authors: TextAuthors;
  policy: Pick<Policy, "linear_teams" | "jira_projects">;
  /** The reviewed repository, and the URL of its GitHub server. Null for a local change. */
  repository: (RepositoryName & { githubUrl: string }) | null;
};

type ParsedReference = Omit<TicketReference, "referenceAuthorLogin">;

const TEXT_FIELDS = ["branch", "title", "description"] as const;
const NUMBER_PATTERN = String.raw`([1-9]\d{0,8})(?![a-z\d])`;

/** Returns the deduplicated references in source order, with tracker tickets before GitHub issues. */
export function findTicketReferences({
  pullMetadata,
  authors,
  policy,
  repository,
}: ReferenceQuery): TicketReference[] {
  const referencesById = new Map<string, TicketReference>();
  for (const field of TEXT_FIELDS) {
    const text = removeHtmlComments(pullMetadata[field] ?? "");
    for (const reference of [...findTrackerKeys(text, policy), ...findIssues(text, repository)]) {
      const referenceAuthorLogin = referencesById.get(reference.id)?.referenceAuthorLogin ?? authors[field];
      referencesById.set(reference.id, { ...reference, referenceAuthorLogin });
    }
  }
  return [...referencesById.values()].sort(
    (a, b) => Number(a.source === "github") - Number(b.source === "github"),
  );
}

/** Removes the HTML comments in `text`, because pull request templates have example ticket keys there. */
function removeHtmlComments(text: string): string {
  return text.replace(/<!--.*?(?:-->|$)/gs, " ");
}

/**
 * Matches only the keys of `linear_teams` and `jira_projects` in `text`, so that `UTF-8` is not parsed as a ticket key.
 */
function findTrackerKeys(
  text: string,
  { linear_teams, jira_projects }: ReferenceQuery["policy"],
): ParsedReference[] {
  const projects = [...linear_teams, ...jira_projects];
  if (projects.length === 0) return [];
  const pattern = new RegExp(
    String.raw`(?<![a-z\d])(${projects.map(RegExp.escape).join("|")})-${NUMBER_PATTERN}`,
    "gi",
  );
  return [...text.matchAll(pattern)].map(([id, key = "", number]) => {
    const project = key.toUpperCase();
    const source = linear_teams.includes(project) ? "linear" : "jira";
    return { source, id: id.toUpperCase(), project, number: Number(number) };
  });
}

function findIssues(text: string, repository: ReferenceQuery["repository"]): ParsedReference[] {
  if (!repository) return [];
  const { owner, name, githubUrl } = repository;
  const repositoryPattern = String.raw`${RegExp.escape(owner)}/([\w.-]{1,100})`;
  const pattern = new RegExp(
    String.raw`(?:(?<![\w./-])${repositoryPattern}#|${RegExp.escape(githubUrl)}/${repositoryPattern}/issues/)${NUMBER_PATTERN}`,
    "gi",
  );
  return [...text.matchAll(pattern)].flatMap(([, shortName, urlName = "", number]) => {
    const project = (shortName ?? urlName).toLowerCase();
    if (project === name.toLowerCase()) return [];
    return {
      source: "github",
      id: `${owner}/${project}#${number}`,
      project,
      number: Number(number),
    } as const;
  });
}
