import type { GitHubActor } from "#/lib/domain/pull/snapshot.ts";
import type { RawActor } from "./pull-types.ts";

/** GraphQL omits `[bot]` from a bot's login, which could then equal a user's login. */
export function toActor(actor: RawActor): GitHubActor {
  const login = actor?.__typename === "Bot" ? `${actor.login}[bot]` : (actor?.login ?? "ghost");
  const id = actor && "databaseId" in actor ? actor.databaseId : null;
  return { id, login, isBot: login.endsWith("[bot]") };
}
