"use client";

import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useApi } from "#/components/data/client.tsx";
import { FormDialog } from "#/components/forms/form-dialog.tsx";
import { Button } from "#/components/ui/button.tsx";
import { Notice } from "#/components/ui/notice.tsx";
import { QueryBoundary } from "#/components/ui/states.tsx";
import { ActionForm } from "./action-form.tsx";
import { EditHold } from "./edit-hold.tsx";
import { type Hold, HoldContent } from "./hold-content.tsx";

type HoldIds = { pullId: number; holdId: number };

/** `pullLabel` names the pull request on pages that list several. */
type Props = HoldIds & { holdKind: Hold["of"]; pullLabel?: string };

type HoldChoice = "reject" | "edit" | "release";

const CHOICE_TEXTS: Record<
  Hold["of"],
  Record<HoldChoice, { label: string; verb: string; description: string }>
> = {
  review: {
    reject: {
      label: "Reject",
      verb: "Reject",
      description: "Nothing is posted. A finding that is still open at the next review needs approval again.",
    },
    edit: { label: "Edit", verb: "Edit", description: "The review is posted with your edits and your name." },
    release: {
      label: "Post review",
      verb: "Post",
      description: "The review is posted unchanged. This is not your approval of the pull request.",
    },
  },
  fixes: {
    reject: { label: "Reject", verb: "Reject", description: "Nothing is pushed." },
    edit: { label: "Edit", verb: "Edit", description: "The fixes are pushed with your edits and your name." },
    release: {
      label: "Push fixes",
      verb: "Push",
      description: "The fixes are pushed unchanged. This is not your approval of the pull request.",
    },
  },
};

export function HoldActions({ holdKind, pullLabel, ...holdIds }: Props): ReactNode {
  return (["reject", "edit", "release"] as const).map((choice) => {
    const { label, verb, description } = CHOICE_TEXTS[holdKind][choice];
    const trigger = (
      <Button size="sm" variant={choice === "release" ? "primary" : "secondary"} className="relative">
        {label}
      </Button>
    );
    return (
      <FormDialog
        key={choice}
        trigger={trigger}
        isWide={choice !== "reject"}
        title={`${verb} the ${holdKind}${pullLabel ? ` for ${pullLabel}` : ""}`}
        description={description}
      >
        {(closeDialog) => <HoldForm {...holdIds} choice={choice} onDone={closeDialog} />}
      </FormDialog>
    );
  });
}

function HoldForm({
  pullId,
  holdId,
  choice,
  onDone,
}: HoldIds & { choice: HoldChoice; onDone(): void }): ReactNode {
  const query = useQuery(useApi().acts.holds.queryOptions({ input: { pullId }, staleTime: 0 }));
  // Retains the hold after a push or another writer removes it, so that the form keeps its input.
  const [openedHold, setOpenedHold] = useState<Hold>();
  const currentHold = query.data?.items.find(({ id }) => id === (openedHold?.id ?? holdId));
  if (currentHold && currentHold !== openedHold) setOpenedHold(currentHold);
  // Edits of a review are keyed by finding, so they apply to a later review. Edits of a patch do not.
  const newerHold =
    !currentHold && openedHold?.of === "review"
      ? query.data?.items.find(({ of: holdKind }) => holdKind === "review")
      : undefined;

  const renderForm = (hold: Hold | undefined): ReactNode => {
    if (!hold)
      return (
        <Notice>
          This is no longer pending approval: someone decided it, or the pull request has changed.
        </Notice>
      );
    const formProps = {
      pull: { id: pullId, head: hold.head },
      onDone,
      onUseNewerHold: newerHold && (() => setOpenedHold(newerHold)),
    };
    if (choice === "edit") return <EditHold {...formProps} hold={hold} />;
    if (choice === "release") {
      return (
        <ActionForm
          {...formProps}
          action={{ kind: "release", holdId: hold.id }}
          submitLabel={CHOICE_TEXTS[hold.of].release.label}
        >
          <HoldContent pullId={pullId} hold={hold} />
        </ActionForm>
      );
    }
    const hint = hold.of === "fixes" ? "Shown on GitHub beside your name." : "Kept in the audit log.";
    const reasonField = { label: "Reason (optional)", hint, isRequired: false };
    return (
      <ActionForm
        {...formProps}
        action={{ kind: "reject", holdId: hold.id }}
        reasonField={reasonField}
        submitLabel="Reject"
      />
    );
  };
  return <QueryBoundary query={query}>{() => renderForm(openedHold)}</QueryBoundary>;
}
