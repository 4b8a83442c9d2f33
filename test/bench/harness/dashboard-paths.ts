import { addDays, toUtcDay } from "#/lib/domain/insights/days.ts";

// The placeholder ACTIVE is the id of a repository with 5% of the history, and DORMANT is the id of one with only the
// oldest pull requests.

const OLD_DAY = addDays(toUtcDay(new Date()), -200);

export const PAGE_PATHS = [
  "/",
  "/pulls",
  "/pulls?search=checkout",
  "/pulls/1",
  "/activity",
  "/audit",
  "/repositories",
  "/repositories/ACTIVE",
  "/lessons",
  "/insights",
  "/insights?days=365",
  "/findings",
  "/findings?severity=P0,P1&outcome=fixed",
  "/findings?repositoryId=DORMANT",
  "/findings?path=src",
  // This filter matches the oldest 5% of the findings.
  "/findings?author=former-author",
];

/** The pages measured as a user who can read only two repositories. */
export const RESTRICTED_PAGE_PATHS = ["/findings", "/insights?days=365"];

export const API_PATHS = [
  "/inbox",
  "/inbox?mine=true",
  "/pulls",
  "/pulls?cursor=HALF_A_YEAR_AGO",
  "/pulls?repositoryId=ACTIVE",
  "/pulls?repositoryId=DORMANT",
  "/pulls?state=closed",
  "/pulls?decision=REQUEST_CHANGES",
  "/pulls?author=author-3",
  "/pulls?mergedUnfixed=true",
  "/pulls?repositoryId=ACTIVE&state=open&decision=COMMENT",
  "/pulls?search=checkout",
  "/pulls?search=fix+refund",
  "/pulls?search=signing",
  "/pulls?search=%23500",
  "/pulls?search=checkout&repositoryId=DORMANT",
  "/pulls/1",
  "/pulls/1/iterations/1",
  "/pulls/1/report",
  "/deliveries",
  "/deliveries?repositoryId=DORMANT",
  "/deliveries?pullId=1",
  "/jobs",
  "/notifications",
  "/notifications?status=failed",
  "/notifications?repositoryId=DORMANT",
  "/audit",
  "/audit?topic=findings",
  "/audit?actor=author-3",
  "/audit?repositoryId=DORMANT",
  "/repositories",
  "/repositories/ACTIVE",
  "/lessons",
  "/lessons?repositoryId=DORMANT",
  "/lessons/counts",
  "/insights",
  "/insights?days=365",
  "/insights?days=365&repositoryId=ACTIVE",
  `/findings?severity=P0,P1&from=${OLD_DAY}&to=${OLD_DAY}`,
  "/findings?repositoryId=ACTIVE&author=former-author",
  "/findings?pullId=2",
  "/findings?path=src/module5/file3.ts",
  "/findings?path=absent",
  "/findings?severity=P0&outcome=dropped&category=memory_leak&author=author-3",
  // Each filter value is common, but no finding matches both.
  "/findings?status=fixed&outcome=mergedUnfixed",
  "/findings?cursor=HALF_A_YEAR_AGO",
  "/findings?cursor=HALF_A_YEAR_AGO&path=src/module5",
].map((path) => `/api/v1${path}`);
