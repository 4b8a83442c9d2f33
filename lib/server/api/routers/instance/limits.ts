import { lockAccount, updateAccountLimits } from "#/db/queries/accounts.ts";
import { recordInstanceEvents } from "#/db/queries/instance-events.ts";
import { LIMIT_KEYS, limitsSchema, type SpendingLimits } from "#/lib/domain/policy/limits.ts";
import { mergeValue } from "#/lib/domain/policy/merge-lists.ts";
import { createConflictError, createNotFoundError, createValidationError } from "#/lib/server/api/errors.ts";
import { ownerProcedure } from "#/lib/server/api/procedures.ts";
import { idSchema } from "#/lib/server/api/schemas.ts";
import { describeLimits } from "#/lib/workflows/instance/describe-changes.ts";
import { resumeWaitingIterations } from "#/lib/workflows/iteration/resume-waiting.ts";
import { instanceResponseSchema, loadInstanceResponse } from "./view.ts";

const limitsEditSchema = limitsSchema.extend({
  base: limitsSchema
    .optional()
    .describe("The limits before the edit. Only the difference is applied, and a conflict returns 409."),
});

export const setLimits = ownerProcedure
  .route({
    method: "PUT",
    path: "/instance/limits",
    summary: "Set the spending limits that accounts inherit",
  })
  .input(limitsEditSchema)
  .output(instanceResponseSchema)
  .handler(async ({ input: { base, ...limits }, context }) => {
    const { policy } = context.configuration.getCurrent().environment;
    const field = LIMIT_KEYS.find((key) => limits[key] && policy[key]);
    if (field)
      throw createValidationError({
        field,
        message: "is set in TRIBUNAL_POLICY_FILE, which takes precedence",
      });
    await context.configuration.updateSettings(context.viewer.login, (settings) => ({
      limits: mergeLimits(settings.limits, limits, base),
    }));
    return loadInstanceResponse(context);
  });

export const setAccountLimits = ownerProcedure
  .route({
    method: "PUT",
    path: "/instance/accounts/{accountId}/limits",
    summary: "Set one account's limits",
  })
  .input(limitsEditSchema.extend({ accountId: idSchema }))
  .output(instanceResponseSchema)
  .handler(async ({ input: { accountId, base, ...editedLimits }, context }) => {
    await context.db.transaction(async (tx) => {
      const row = await lockAccount(tx, accountId);
      if (!row) throw createNotFoundError("account");
      const limits = mergeLimits(row.limits, editedLimits, base);
      await updateAccountLimits(tx, accountId, limits);
      await recordInstanceEvents(tx, context.viewer.login, describeLimits(row.limits, limits, row.login));
    });
    if (context.services) await resumeWaitingIterations(context.services);
    return loadInstanceResponse(context);
  });

function mergeLimits(
  storedLimits: SpendingLimits,
  editedLimits: SpendingLimits,
  baseLimits: SpendingLimits = storedLimits,
): SpendingLimits {
  const limitEntries = LIMIT_KEYS.flatMap((key) => {
    const { value, hasConflict } = mergeValue({
      base: baseLimits[key],
      ours: editedLimits[key],
      theirs: storedLimits[key],
    });
    if (hasConflict)
      throw createConflictError(
        `${key} was changed to ${storedLimits[key] ?? "the inherited value"} during this edit, so nothing is saved.`,
      );
    return value === undefined ? [] : [[key, value]];
  });
  return Object.fromEntries(limitEntries);
}
