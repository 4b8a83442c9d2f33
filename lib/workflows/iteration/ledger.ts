import type { Db, Tx } from "#/db/database.ts";
import { lockAccount } from "#/db/queries/accounts.ts";
import { loadRunStatus } from "#/db/queries/iterations.ts";
import {
  type ChargeColumns,
  finishModelCall,
  insertModelCall,
  type NewModelCall,
  updateModelCallCharge,
} from "#/db/queries/model-calls.ts";
import {
  type SpendingTotals,
  sumAccountSpending,
  sumIterationSpending,
  sumPullSpending,
} from "#/db/queries/spending-totals.ts";
import { hashModelCall } from "#/lib/adapters/model/digest.ts";
import type { ModelCall } from "#/lib/adapters/model/model.ts";
import { createBatcher } from "#/lib/concurrency/batches.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import type { IterationRow } from "#/lib/domain/records/iteration.ts";
import {
  type AdmissionDecision,
  type Budget,
  decideAdmission,
  toMicroDollars,
} from "#/lib/engine/budget/admission.ts";
import type { Ledger, UsageCharge } from "#/lib/engine/budget/metered-model.ts";
import type { Services } from "#/lib/workflows/services.ts";

export type BudgetScope = {
  accountId: number;
  pullId: number;
  iterationId: number;
  fencingToken: number;
  policy: Policy;
  allowedUsd?: number;
};

type ReservationRequest = { columns: NewCallColumns; amountMicroDollars: number; marginMicroDollars: number };
type NewCallColumns = Omit<NewModelCall, "accountId" | "iterationId" | "reserved" | "startedAt">;
type ReservationResult = { kind: "reserved"; id: number } | Exclude<AdmissionDecision, { kind: "admit" }>;

export function buildBudgetScope(accountId: number, iterationRow: IterationRow, policy: Policy): BudgetScope {
  const { id: iterationId, pullId, fencingToken, triggers } = iterationRow;
  return { accountId, pullId, iterationId, fencingToken, policy, allowedUsd: triggers.allowedUsd };
}

/**
 * Stores one row per call: a reservation before the request, and the charge and response before the response is used.
 */
export function createDatabaseLedger({ db, log, now }: Services, budgetScope: BudgetScope): Ledger {
  const run = { id: budgetScope.iterationId, fencingToken: budgetScope.fencingToken };
  // Reviewers start together, and would otherwise wait for the account's lock one by one.
  const reserveInBatch = createBatcher(
    (requests: ReservationRequest[]) =>
      db.transaction((tx) => reserveCalls(tx, budgetScope, requests, now())),
    { shouldDeferStart: true, shouldRetryIndividually: false },
  );
  return {
    async reserve(call, amountMicroDollars) {
      const reservationResult = await reserveInBatch({
        columns: toCallColumns(call),
        amountMicroDollars,
        marginMicroDollars: call.laterStageReserve ?? 0,
      });
      if (reservationResult.kind !== "reserved") return reservationResult;
      const { id } = reservationResult;
      return {
        kind: "reserved",
        recordInputCharge(charge) {
          updateModelCallCharge(db, id, toChargeColumns(charge)).catch((err) =>
            log.warn({ err, modelCallId: id }, "Could not store the initial charge of a model call"),
          );
        },
        async recordFinalCharge(charge, outcome) {
          const columns = "response" in outcome ? { answer: JSON.stringify(outcome.response) } : outcome;
          await finishModelCall(db, id, run, { ...toChargeColumns(charge), ...columns, endedAt: now() });
        },
      };
    },
  };
}

/** Admits `requests` in order. Each reservation counts against the later ones. */
async function reserveCalls(
  tx: Tx,
  budgetScope: BudgetScope,
  requests: ReservationRequest[],
  now: Date,
): Promise<ReservationResult[]> {
  const { accountId, iterationId, fencingToken } = budgetScope;
  // Serializes reservations, so that two workers cannot both reserve the rest of a budget.
  await lockAccount(tx, accountId);
  const [status, budgets] = await Promise.all([
    loadRunStatus(tx, { id: iterationId, fencingToken }),
    loadBudgets(tx, budgetScope, now),
  ]);
  if (!status)
    throw new Error(`Run ${fencingToken} of iteration ${iterationId} was superseded by another worker.`);

  return Promise.all(
    requests.map(async ({ columns, amountMicroDollars, marginMicroDollars }): Promise<ReservationResult> => {
      const admission = decideAdmission(amountMicroDollars + marginMicroDollars, budgets);
      if (admission.kind !== "admit") return admission;
      for (const budget of budgets) budget.reservedMicroDollars += amountMicroDollars;
      const modelCallColumns = {
        ...columns,
        accountId,
        iterationId,
        reserved: amountMicroDollars,
        startedAt: now,
      };
      return { kind: "reserved", id: await insertModelCall(tx, modelCallColumns) };
    }),
  );
}

/**
 * Returns the budgets of `budgetScope`. For a continuation, `allowedUsd` replaces the per-iteration and
 * per-pull-request limits.
 */
export function loadBudgets(db: Db, budgetScope: BudgetScope, now: Date): Promise<Budget[]> {
  const { accountId, pullId, iterationId, policy, allowedUsd } = budgetScope;
  const iterationSpendingPromise = sumIterationSpending(db, { iterationId });
  const budgetPromises =
    allowedUsd === undefined
      ? [
          toBudget("one iteration", policy.max_usd_per_iteration, iterationSpendingPromise),
          toBudget("this pull request", policy.max_usd_per_pull, sumPullSpending(db, { pullId, accountId })),
        ]
      : [toBudget("this continuation", allowedUsd, iterationSpendingPromise)];
  return Promise.all([...budgetPromises, loadMonthBudget(db, budgetScope, now)]);
}

async function toBudget(
  scope: string,
  limitUsd: number,
  spendingPromise: Promise<SpendingTotals>,
): Promise<Budget> {
  return { ...(await spendingPromise), scope, limitMicroDollars: toMicroDollars(limitUsd), renewsAt: null };
}

export async function loadMonthBudget(
  db: Db,
  { accountId, policy }: Pick<BudgetScope, "accountId" | "policy">,
  now: Date,
): Promise<Budget> {
  const getMonthStart = (monthOffset: number): Date =>
    new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() + monthOffset));
  const spendingPromise = sumAccountSpending(db, { accountId, periodStart: getMonthStart(0) });
  return {
    ...(await toBudget("this month", policy.max_usd_per_month, spendingPromise)),
    renewsAt: getMonthStart(1),
  };
}

function toCallColumns(call: ModelCall): NewCallColumns {
  const { isFallback: _isFallback, ...idColumns } = call.id;
  const { model, messages } = call.request;
  const latestBlocks = [messages.at(-1)?.content].flat();
  // The first message begins with the brief, which is stored in `iteration.brief`.
  const addedBlocks = messages.length > 1 ? latestBlocks : latestBlocks.slice(-call.id.attempt);
  return { ...idColumns, model, requestDigest: hashModelCall(call), prompt: JSON.stringify(addedBlocks) };
}

function toChargeColumns({ usage, costMicroDollars }: UsageCharge): ChargeColumns {
  return {
    inputTokens: usage.input,
    cacheReadTokens: usage.cacheRead,
    cacheWriteTokens: usage.cacheWrite,
    outputTokens: usage.output,
    cost: costMicroDollars,
  };
}
