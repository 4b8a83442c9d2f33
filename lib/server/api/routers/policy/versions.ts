import { loadPolicyVersions } from "#/db/queries/policy-versions.ts";
import { listValueChanges, pickEditableValues } from "#/lib/domain/policy/edit.ts";
import { toPage } from "#/lib/server/api/pagination.ts";
import { getPolicyScope, type PolicyScopeContext } from "./layers.ts";
import type { VersionResponse } from "./views.ts";

const PAGE_SIZE = 20;

export async function listPolicyVersions(
  context: PolicyScopeContext,
  { cursor }: { cursor?: string },
): Promise<{ items: VersionResponse[]; nextCursor: string | null }> {
  const rows = await loadPolicyVersions(context.services.db, getPolicyScope(context), {
    limit: PAGE_SIZE + 1,
    cursor,
  });
  return toPage(
    rows,
    PAGE_SIZE,
    (
      { body, createdAt, restores: restoredVersionId, restoresNumber: restoredVersionNumber, ...row },
      index,
    ) => ({
      ...row,
      createdAt: createdAt.toISOString(),
      restores: restoredVersionId === null ? null : { id: restoredVersionId, number: restoredVersionNumber },
      values: pickEditableValues(body),
      changes: listValueChanges(rows[index + 1]?.body ?? {}, body),
    }),
  );
}
