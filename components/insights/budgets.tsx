import clsx from "clsx";
import type { ReactNode } from "react";
import { Card } from "#/components/ui/card.tsx";
import { formatDollars } from "#/components/ui/format.ts";
import type { ApiOutputs } from "#/lib/server/api/router.ts";

const WARNING_RATIO = 0.8;
const MAX_VISIBLE_BUDGETS = 4;

export function Budgets({ budgets }: Pick<ApiOutputs["insights"]["get"], "budgets">): ReactNode {
  const sortedBudgets = budgets.toSorted((a, b) => b.dollars / b.limit - a.dollars / a.limit);
  return (
    <Card className="space-y-4 p-4">
      <h2 className="font-semibold">This month, against the limit</h2>
      {sortedBudgets
        .slice(0, MAX_VISIBLE_BUDGETS)
        .map(({ accountId, login, dollars: spentDollars, limit: limitDollars }) => {
          const usageRatio = Math.min(spentDollars / limitDollars, 1);
          const fillClass =
            usageRatio >= 1 ? "bg-danger" : usageRatio >= WARNING_RATIO ? "bg-warning" : "bg-accent";
          return (
            <div key={accountId} className="space-y-1.5">
              <p className="flex justify-between gap-4">
                <span className="truncate font-medium">{login}</span>
                <span className="shrink-0 text-muted tabular-nums">
                  <span className="text-foreground">{formatDollars(spentDollars)}</span> of{" "}
                  {formatDollars(limitDollars)}
                </span>
              </p>
              <div aria-hidden className="h-2 overflow-hidden rounded-full bg-hover">
                <div className={clsx("h-full", fillClass)} style={{ width: `${usageRatio * 100}%` }} />
              </div>
            </div>
          );
        })}
      <p className="text-muted text-xs">
        {budgets.length > MAX_VISIBLE_BUDGETS &&
          `These are the ${MAX_VISIBLE_BUDGETS} fullest of ${budgets.length} accounts. `}
        At its limit an account's reviews wait for the next month, or for the owner to raise it.
      </p>
    </Card>
  );
}
