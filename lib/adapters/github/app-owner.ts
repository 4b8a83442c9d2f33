import type { GitHubApi, RouteData } from "./api.ts";

/** An enterprise has a `slug` in place of a `login`. */
type RawAppOwner = { id: number | bigint; login?: string; slug?: string; type?: string };

/** `id` is an account id. It is null for an enterprise, whose id can equal that of an unrelated account. */
export type AppOwner = { id: number | null; login: string };

type RawApp = NonNullable<RouteData<"GET /app">> & { slug: string };

/**
 * Fetches the App that `api` authenticates as. The schema, which other routes share, makes the App nullable and its
 * `slug` optional, but `GET /app` always returns both.
 */
export async function fetchApp(api: GitHubApi): Promise<RawApp> {
  return (await api.requestRest("GET /app")).data as RawApp;
}

export function toAppOwner({ id, login, slug = "" }: RawAppOwner): AppOwner {
  return login ? { id: Number(id), login } : { id: null, login: slug };
}

/** Returns the URL path prefix of the owner's `/settings` pages. */
export function getOwnerPath({ login, slug, type }: RawAppOwner): string {
  if (!login) return `/enterprises/${slug}`;
  return type === "Organization" ? `/organizations/${login}` : "";
}
