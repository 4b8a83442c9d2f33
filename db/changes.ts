import { type SQL, sql } from "drizzle-orm";
import type { Database, Db } from "./database.ts";
import { publishMessage } from "./pubsub.ts";
import { defineQuery, type Placeholders } from "./query-template.ts";

const CHANGE_CHANNEL = "tribunal_changes";

/** Identifies the resource to reload, without the changed data. `pullId` is undefined if a lesson changed. */
export type ResourceChange = { repositoryId: number; pullId?: number };

/** `progress` means that only the stages of a running iteration changed. */
type ChangeKind = "state" | "progress";

const selectPullChangeMessage = defineQuery((db, { pullId }: Placeholders<{ pullId: number }>) =>
  db.select({ publishResult: buildPullChangeMessage(pullId, "state") }).from(sql`(select) target`),
);

/**
 * Publishes a change of `pullId` to open pages and running iterations, in every process, when the transaction commits.
 */
export async function publishPullChange(db: Db, pullId: number): Promise<void> {
  await selectPullChangeMessage(db, { pullId });
}

/** Builds an SQL expression that publishes a change of `kind` for `pullId`, like `publishPullChange`. */
export function buildPullChangeMessage(pullId: SQL, kind: ChangeKind): SQL {
  const message = publishMessage(CHANGE_CHANNEL, sql`p.repository_id || ' ' || p.id || ' ' || ${kind}`);
  return sql`(select ${message} from pull p where p.id = ${pullId})`;
}

export async function publishLessonChange(db: Db, repositoryId: number): Promise<void> {
  await db.execute(sql`select ${publishMessage(CHANGE_CHANNEL, String(repositoryId))}`);
}

export async function publishAccountLessonChange(db: Db, accountId: number): Promise<void> {
  const message = publishMessage(CHANGE_CHANNEL, sql`r.id::text`);
  await db.execute(sql`select ${message} from repository r where r.account_id = ${accountId}`);
}

export function listenForChanges(
  { listen }: Pick<Database, "listen">,
  onChange: (change: ResourceChange, kind: ChangeKind) => void,
): ReturnType<Database["listen"]> {
  return listen(CHANGE_CHANNEL, (payload) => {
    const [repositoryId = 0, pullId] = payload.split(" ").map(Number);
    onChange({ repositoryId, pullId }, payload.endsWith(" progress") ? "progress" : "state");
  });
}
