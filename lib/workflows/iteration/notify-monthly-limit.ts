import { hasAccountNotification } from "#/db/queries/monthly-limit.ts";
import { loadStoredLayers } from "#/db/queries/policy.ts";
import type { NotificationChannel } from "#/lib/domain/policy/channels.ts";
import { resolvePolicy } from "#/lib/domain/policy/layers.ts";
import type { PullContext } from "#/lib/domain/records/pull-history.ts";
import { findMonthlyAlert, MONTHLY_LIMIT_WEBHOOK_EVENT } from "#/lib/engine/budget/monthly-alert.ts";
import { buildChatBody, enqueueNotification } from "#/lib/workflows/notifications/enqueue.ts";
import type { Services } from "#/lib/workflows/services.ts";
import { loadMonthBudget } from "./ledger.ts";

const DAY_MS = 24 * 60 * 60_000;

/**
 * Enqueues a notification for the account's channels and the repository's, if the account has spent 80% or 100% of its
 * monthly limit. A channel receives one notification per account, month and threshold. A trial sends no notification.
 */
export async function notifyMonthlyLimit(
  { db, jobs, now, instancePolicy, publicUrl }: Services,
  { pull, repository, account }: PullContext,
  { hasRejectedCall = false } = {},
): Promise<void> {
  const layers = { instance: instancePolicy, ...(await loadStoredLayers(db, repository)) };
  const repositoryPolicy = resolvePolicy(layers);
  const recipients = [resolvePolicy({ ...layers, repository: {} }), repositoryPolicy]
    .flatMap(({ policy, sources }) => policy.notify.map((channel) => ({ channel, layer: sources.notify })))
    .filter(({ channel }) => channel.events?.includes("monthly_limit") ?? true);
  if (recipients.length === 0 || pull.trialId !== null) return;

  const currentTime = now();
  const budget = await loadMonthBudget(
    db,
    { accountId: account.id, policy: repositoryPolicy.policy },
    currentTime,
  );
  const alert = findMonthlyAlert(budget, hasRejectedCall);
  if (!alert) return;

  const month = currentTime.toISOString().slice(0, "YYYY-MM".length);
  const buildContent = ({ kind }: NotificationChannel): { event: string; body: object } => {
    if (kind !== "webhook") {
      const link = { label: account.login, title: month, url: `${publicUrl}/insights` };
      return { event: "monthly_limit", body: buildChatBody(kind, "monthly_limit", link, alert.messageLines) };
    }
    const event = MONTHLY_LIMIT_WEBHOOK_EVENT;
    const usdFields = {
      spent_usd: budget.spentMicroDollars / 1e6,
      limit_usd: budget.limitMicroDollars / 1e6,
    };
    return { event, body: { event, account: account.login, month, percent: alert.percent, ...usdFields } };
  };
  // `createdAt` comes from the database's clock, which can be behind `now`.
  const earliestCreatedAt = new Date(Date.parse(month) - DAY_MS);
  await db.transaction(async (tx) => {
    for (const { channel, layer } of recipients) {
      const scope = layer === "repository" ? `repository ${repository.id}` : layer;
      const key = `monthly-limit:${account.id}:${month}:${alert.percent}:${scope}`;
      const notificationIdentity = { key, channel: channel.name };
      if (
        await hasAccountNotification(tx, {
          ...notificationIdentity,
          accountId: account.id,
          minCreatedAt: earliestCreatedAt,
        })
      )
        continue;
      await enqueueNotification(tx, jobs, {
        ...notificationIdentity,
        pullId: pull.id,
        layer,
        ...buildContent(channel),
      });
    }
  });
}
