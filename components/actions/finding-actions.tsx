"use client";

import { type ReactNode, useState } from "react";
import { FormDialog } from "#/components/forms/form-dialog.tsx";
import { Button } from "#/components/ui/button.tsx";
import { SegmentedControl } from "#/components/ui/choice.tsx";
import { SeverityBadge } from "#/components/ui/review-badges.tsx";
import { formatFindingId } from "#/lib/domain/findings/finding.ts";
import { SEVERITIES, type Severity } from "#/lib/domain/findings/severity.ts";
import { type FindingActionTarget, isActionApplicable } from "#/lib/domain/findings/validate-action.ts";
import { ActionForm, type ActionTarget } from "./action-form.tsx";

type Props = { pull: ActionTarget; finding: FindingActionTarget };

const FINDING_ACTION_TEXTS = {
  regrade: {
    label: "Change severity",
    description: "Later reviews do not change the severity that you set.",
  },
  dismiss: { label: "Dismiss", description: "It stops counting, and does not come back in other words." },
  restore: { label: "Restore", description: "It is open, and counts toward the decision." },
};

export function FindingActions({ pull, finding }: Props): ReactNode {
  const findingId = formatFindingId(finding.number);
  const actionKinds = (["regrade", "dismiss", "restore"] as const).filter((kind) =>
    isActionApplicable(kind, finding.status),
  );
  return actionKinds.map((kind) => {
    const { label, description } = FINDING_ACTION_TEXTS[kind];
    const title = kind === "regrade" ? `${label} of ${findingId}` : `${label} ${findingId}`;
    const trigger = (
      <Button size="sm" aria-label={title}>
        {label}
      </Button>
    );
    return (
      <FormDialog key={kind} trigger={trigger} title={title} description={description}>
        {(closeDialog) => (
          <FindingActionForm pull={pull} finding={finding} kind={kind} onDone={closeDialog} />
        )}
      </FormDialog>
    );
  });
}

function FindingActionForm({
  pull,
  finding,
  kind,
  onDone,
}: Props & { kind: keyof typeof FINDING_ACTION_TEXTS; onDone(): void }): ReactNode {
  const [severity, setSeverity] = useState<Severity>(finding.severity === "P1" ? "P2" : "P1");
  const hint = `Shown on GitHub beside your name${kind === "dismiss" ? ", and proposed as a lesson" : ""}.`;
  return (
    <ActionForm
      pull={pull}
      action={
        kind === "regrade" ? { kind, finding: finding.number, severity } : { kind, finding: finding.number }
      }
      reasonField={{ label: "Reason", hint, isRequired: true }}
      submitLabel={FINDING_ACTION_TEXTS[kind].label}
      onDone={onDone}
    >
      {kind === "regrade" && (
        <div className="flex items-center gap-2 font-medium">
          From <SeverityBadge severity={finding.severity} /> to
          <SegmentedControl<Severity>
            label="Severity"
            value={severity}
            onChange={setSeverity}
            options={SEVERITIES.filter((value) => value !== finding.severity).map((value) => ({
              value,
              label: value,
            }))}
          />
        </div>
      )}
    </ActionForm>
  );
}
