"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useApi } from "#/components/data/client.tsx";
import { Notice } from "#/components/ui/notice.tsx";
import { HoldActions } from "./hold-actions.tsx";

export function HeldItems({ pullId }: { pullId: number }): ReactNode {
  const { data: holdList } = useQuery(useApi().acts.holds.queryOptions({ input: { pullId } }));
  return holdList?.items.map(({ id, of: holdKind, summary }) => (
    <Notice
      key={id}
      tone="accent"
      title={holdKind === "review" ? "The review is pending approval" : "The fixes are pending approval"}
      action={
        <div className="flex gap-2">
          <HoldActions pullId={pullId} holdId={id} holdKind={holdKind} />
        </div>
      }
    >
      {summary}.
    </Notice>
  ));
}
