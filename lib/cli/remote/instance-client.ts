import { UsageError } from "#/lib/cli/exit.ts";
import { parseErrorBody } from "#/lib/server/api/error-body.ts";
import type { FindingSummary } from "#/lib/server/api/routers/findings/view.ts";
import type { ReviewStatusResponse } from "#/lib/server/api/routers/pulls/review-status.ts";
import { httpUrlSchema, optionalTextSchema, parseVariables } from "#/lib/server/config/variables.ts";
import type { PullSelector } from "./pull-selector.ts";

export type InstanceClient = {
  /** Returns null if the pull request for `selector` does not exist or the token cannot access it. */
  findPull(selector: PullSelector): Promise<ReviewStatusResponse | null>;
  /** Returns the findings of `pullId` that are neither pending approval nor rejected. `statuses` is comma-separated. */
  listFindings(pullId: number, statuses: string): Promise<FindingSummary[]>;
};

type FindingPage = { items: FindingSummary[]; nextCursor: string | null };

const REQUEST_TIMEOUT_MS = 30_000;

/** Reads the API of the instance at `TRIBUNAL_URL` with the personal token in `TRIBUNAL_TOKEN`. */
export function createInstanceClient(): InstanceClient {
  const { TRIBUNAL_URL: url, TRIBUNAL_TOKEN: token } = parseVariables(process.env, {
    TRIBUNAL_URL: httpUrlSchema.optional(),
    TRIBUNAL_TOKEN: optionalTextSchema.refine(
      (text = "") => /^[\x21-\x7e]*$/.test(text),
      "must be a personal token",
    ),
  });
  if (!url || !token)
    throw new UsageError(
      "Set TRIBUNAL_URL to your instance's address, and TRIBUNAL_TOKEN to a personal token from its dashboard",
    );

  async function getJson<Body>(path: string, query: Record<string, string>): Promise<Body | null> {
    const response = await fetch(`${url}/api/v1${path}?${new URLSearchParams(query)}`, {
      headers: { authorization: `Bearer ${token}` },
      signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
    }).catch((error: Error) => {
      const { code = error.message } = (error.cause ?? {}) as NodeJS.ErrnoException;
      throw new UsageError(`Could not reach the instance at ${url} (${code}). Check TRIBUNAL_URL`);
    });
    const body: unknown = await response.json().catch(() => null);
    if (response.ok && body) return body as Body;
    const apiError = parseErrorBody(body);
    if (!apiError)
      throw new UsageError(
        `${url} returned HTTP ${response.status}, which is not a Tribunal API response. Check TRIBUNAL_URL`,
      );
    if (response.status === 404) return null;
    throw new UsageError(
      response.status === 401
        ? `${url} did not accept TRIBUNAL_TOKEN. Create one at ${url}/settings/tokens`
        : apiError.message,
    );
  }

  return {
    findPull: ({ repository, ...query }) =>
      getJson(
        `/repos/${repository}/review-status`,
        "number" in query ? { number: String(query.number) } : query,
      ),
    async listFindings(pullId, status) {
      const findings: FindingSummary[] = [];
      let cursor: string | null | undefined;
      do {
        const page = await getJson<FindingPage>("/findings", {
          pullId: String(pullId),
          status,
          ...(cursor && { cursor }),
        });
        findings.push(...(page?.items ?? []));
        cursor = page?.nextCursor;
      } while (cursor);
      return findings.filter(({ isWithheld }) => !isWithheld);
    },
  };
}
