import { sql } from "drizzle-orm";
import { pull, repository } from "#/db/schema/index.ts";
import type { PullRow } from "#/lib/domain/records/pull.ts";
import type { RepositoryRow } from "#/lib/domain/records/repository.ts";

export type RepositoryRef = Pick<RepositoryRow, "id" | "owner" | "name">;
export const REPOSITORY_REF = { id: repository.id, owner: repository.owner, name: repository.name };

export type PullRef = Pick<PullRow, "id" | "number" | "title">;
export const PULL_REF = {
  id: pull.id,
  number: sql<number>`coalesce(${pull.trialOf}, ${pull.number})`,
  title: pull.title,
};
