import { openWorkingCopy } from "#/lib/adapters/git/repository.ts";
import { UsageError } from "#/lib/cli/exit.ts";

/** `repository` is `owner/name`. */
export type PullSelector = { repository: string } & ({ number: number } | { branch: string });

const REPOSITORY_FULL_NAME_PATTERN = String.raw`[\w-]+/(?!\.+[/#])[\w.-]+`;
const REFERENCE_PATTERNS = [
  /^#?(?<number>[1-9]\d{0,8})$/,
  new RegExp(String.raw`^(?<repository>${REPOSITORY_FULL_NAME_PATTERN})#(?<number>[1-9]\d{0,8})$`),
  new RegExp(
    String.raw`^(?:https?://)?[^/]+/(?<repository>${REPOSITORY_FULL_NAME_PATTERN})/pull/(?<number>[1-9]\d{0,8})(?:[/?#]|$)`,
  ),
];

export function parsePullReference(reference: string): { repository?: string; number: number } {
  const groups = REFERENCE_PATTERNS.map((pattern) => pattern.exec(reference.trim())?.groups).find(Boolean);
  if (!groups)
    throw new UsageError(`"${reference}" is not a pull request's number, owner/name#number or URL`);
  return { repository: groups.repository, number: Number(groups.number) };
}

/** Returns the `owner/name` of `url`, which is an HTTP, SSH or scp-style remote URL. */
export function parseRemoteUrl(url: string): string | null {
  return /[:/]([\w-]+\/[\w.-]+?)(?:\.git)?\/*$/.exec(url)?.[1] ?? null;
}

/** Returns candidate selectors for `reference`, most likely first. The default is the branch of `directory`. */
export async function listPullSelectors(
  reference: string | undefined,
  directory: string,
): Promise<PullSelector[]> {
  const { repository, number } = reference === undefined ? {} : parsePullReference(reference);
  if (repository && number) return [{ repository, number }];

  const workingCopy = await openWorkingCopy(directory);
  const [remoteUrls, branch] = await Promise.all([
    workingCopy.listRemoteUrls(),
    workingCopy.findCurrentBranch(),
  ]);
  const repositories = remoteUrls.flatMap((url) => parseRemoteUrl(url) ?? []);
  if (repositories.length === 0)
    throw new UsageError(
      `The repository at ${workingCopy.root} has no remote "origin" on GitHub. Name the pull request as owner/name#number`,
    );
  const selector = number ? { number } : branch && { branch };
  if (!selector)
    throw new UsageError(`HEAD is detached in ${workingCopy.root}. Name the pull request by its number`);
  return repositories.map((remoteRepository) => ({ repository: remoteRepository, ...selector }));
}

export function describeSelector(selector: PullSelector): string {
  return "number" in selector
    ? `${selector.repository}#${selector.number}`
    : `the branch "${selector.branch}" of ${selector.repository}`;
}
