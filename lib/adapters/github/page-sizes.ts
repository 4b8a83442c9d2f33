import { GitHubGatewayError, GitHubGraphqlError } from "./errors.ts";

export const MAX_PAGE_SIZE = 100;
const MIN_PAGE_SIZE = 4;
const REDUCTION_FACTOR = 5;

/**
 * GitHub aborts a GraphQL query after 10 s or at its resource limits, so `fetchPages` is retried with a `pageSize` of
 * 20, then 4.
 */
export async function retryWithSmallerPages<Result>(
  fetchPages: (pageSize: number) => Promise<Result>,
  pageSize = MAX_PAGE_SIZE,
): Promise<Result> {
  try {
    return await fetchPages(pageSize);
  } catch (error) {
    const mayBeTimeout = error instanceof GitHubGatewayError || error instanceof GitHubGraphqlError;
    if (!mayBeTimeout || pageSize <= MIN_PAGE_SIZE) throw error;
    return retryWithSmallerPages(fetchPages, pageSize / REDUCTION_FACTOR);
  }
}
