import * as z from "zod";
import {
  listAuditActions,
  listAuditConnectionEvents,
  listAuditInstanceEvents,
  listAuditLessonEvents,
  listAuditPolicyVersions,
} from "#/db/queries/lists/audit.ts";
import { compareCursors } from "#/db/queries/lists/keyset.ts";
import { getRepositoryScope } from "#/lib/domain/access/repository-scope.ts";
import { formatLessonId } from "#/lib/domain/findings/lesson.ts";
import { listValueChanges, type PolicyValues } from "#/lib/domain/policy/edit.ts";
import { AUDIT_TOPICS } from "#/lib/domain/pull/audit-topics.ts";
import { describeAct } from "#/lib/domain/pull/describe-act.ts";
import type { ActionKind } from "#/lib/domain/records/pull.ts";
import { paginationFields, toPage } from "#/lib/server/api/pagination.ts";
import { authenticatedProcedure } from "#/lib/server/api/procedures.ts";
import {
  pullRefSchema,
  repositoryFilterFields,
  repositoryRefSchema,
} from "#/lib/server/api/routers/pulls/references.ts";
import { createPageSchema, idSchema, timestampSchema } from "#/lib/server/api/schemas.ts";

const topicSchema = z.enum(AUDIT_TOPICS);

const TOPIC_BY_ACTION_KIND: Record<ActionKind, z.infer<typeof topicSchema>> = {
  confirm: "decisions",
  override: "decisions",
  approve: "decisions",
  dismiss: "findings",
  restore: "findings",
  regrade: "findings",
  release: "holds",
  reject: "holds",
  review: "requests",
  "full review": "requests",
  rerun: "requests",
  continue: "requests",
  pause: "requests",
  resume: "requests",
  fix: "requests",
  remember: "lessons",
  inquiry: "requests",
  refused: "refusals",
};

const auditFiltersSchema = z.object({
  ...repositoryFilterFields,
  actor: z.string().max(100).optional().describe("A GitHub login to filter by"),
  topic: topicSchema.optional(),
  ...paginationFields,
});

const auditEntryResponseSchema = z.object({
  id: z.string(),
  topic: topicSchema,
  actor: z.string(),
  description: z.string().describe("The text that follows the actor's login"),
  reason: z.string().nullable(),
  head: z.string().nullable(),
  at: timestampSchema,
  account: z
    .object({ id: idSchema, login: z.string() })
    .nullable()
    .describe("The account whose policy or lessons changed, or null"),
  repository: repositoryRefSchema.nullable(),
  pull: pullRefSchema.nullable(),
});

type AuditEntry = z.infer<typeof auditEntryResponseSchema> & { cursor: string };
type AuditRow = Pick<AuditEntry, "cursor"> & Partial<AuditEntry> & { event: { id: number; createdAt: Date } };
type AuditEntryFields = Pick<AuditEntry, "topic" | "actor" | "description"> & Partial<AuditEntry>;

const DEFAULT_ENTRY_FIELDS = { reason: null, head: null, account: null, repository: null, pull: null };

export const listAuditEntries = authenticatedProcedure
  .route({
    method: "GET",
    path: "/audit",
    summary: "List user actions and changes to policies and settings, newest first",
  })
  .input(auditFiltersSchema)
  .output(createPageSchema(auditEntryResponseSchema))
  .handler(async ({ input, context: { db, viewer } }) => {
    const scope = getRepositoryScope(viewer, input.repositoryId);
    const isTopicIncluded = (topic: AuditEntry["topic"]): boolean => topic === (input.topic ?? topic);
    const actionKinds =
      input.topic &&
      (Object.keys(TOPIC_BY_ACTION_KIND) as ActionKind[]).filter(
        (kind) => TOPIC_BY_ACTION_KIND[kind] === input.topic,
      );
    const [actions, lessonEvents, policyVersions, connectionEvents, instanceEvents] = await Promise.all([
      listAuditActions(db, scope, { ...input, kinds: actionKinds }),
      isTopicIncluded("lessons") ? listAuditLessonEvents(db, scope, input) : [],
      isTopicIncluded("policy") ? listAuditPolicyVersions(db, scope, input) : [],
      isTopicIncluded("connections") ? listAuditConnectionEvents(db, scope, input) : [],
      isTopicIncluded("instance") ? listAuditInstanceEvents(db, scope, input) : [],
    ]);
    const auditEntries = [
      ...toAuditEntries("act", actions, ({ event }) => ({
        topic: TOPIC_BY_ACTION_KIND[event.kind],
        actor: event.actor,
        description: describeAct(event),
        reason: event.reason,
        head: event.head,
      })),
      ...toAuditEntries("lesson", lessonEvents, ({ event }) => ({
        topic: "lessons",
        actor: event.actor,
        description: `${event.kind} lesson ${formatLessonId(event.lessonId)}${event.allowsPublic ? ", which public repositories may use" : ""}`,
        reason: event.text,
      })),
      ...toAuditEntries("policy", policyVersions, ({ event, previousBody }) => ({
        topic: "policy",
        actor: event.author,
        description: describePolicyChange(previousBody ?? {}, event.body),
      })),
      ...toAuditEntries("connection", connectionEvents, ({ event }) => ({
        topic: "connections",
        actor: event.actor,
        description: `${event.kind} the repository`,
      })),
      ...toAuditEntries("instance", instanceEvents, ({ event }) => ({
        topic: "instance",
        actor: event.actor,
        description: event.description,
      })),
    ];
    return toPage(auditEntries.sort(compareCursors), input.limit, (auditEntry) => auditEntry);
  });

function toAuditEntries<Row extends AuditRow>(
  idPrefix: string,
  rows: Row[],
  getEntryFields: (row: Row) => AuditEntryFields,
): AuditEntry[] {
  return rows.map((row) => ({
    ...DEFAULT_ENTRY_FIELDS,
    ...row,
    ...getEntryFields(row),
    id: `${idPrefix}-${row.event.id}`,
    at: row.event.createdAt.toISOString(),
  }));
}

function describePolicyChange(previousValues: PolicyValues, newValues: PolicyValues): string {
  const changedKeys = listValueChanges(previousValues, newValues).map(({ key }) => key);
  return `changed ${changedKeys.sort().join(", ")} in the policy`;
}
