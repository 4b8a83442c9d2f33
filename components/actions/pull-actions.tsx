"use client";

import { Check, Gavel, Pause, Play, RotateCw, Square } from "lucide-react";
import { type ReactNode, useState } from "react";
import { FormDialog } from "#/components/forms/form-dialog.tsx";
import { Button } from "#/components/ui/button.tsx";
import { RadioCards } from "#/components/ui/choice.tsx";
import { DECISION_DISPLAYS } from "#/components/ui/review-badges.tsx";
import { DECISIONS, type Decision, type Verdict } from "#/lib/domain/findings/decision.ts";
import { ActionForm, type ActionTarget } from "./action-form.tsx";

type Pull = ActionTarget & {
  state: "open" | "closed" | "merged";
  decision: Decision | null;
  verdict: Verdict | null;
  isOverridden: boolean;
  isPaused: boolean;
  isActive: boolean;
};

const PAUSE_DESCRIPTION =
  "Nothing starts automatically until a writer resumes. A passing or unfinished check becomes “action required”, which blocks the merge where the check is required.";

const SIMPLE_ACTION_DISPLAYS = {
  confirm: {
    Icon: Check,
    label: "Confirm",
    title: "Confirm the review",
    description: "Says that you have read it and agree.",
  },
  review: {
    Icon: Play,
    label: "Review",
    title: "Start a review",
    description: "The panel reads this commit.",
  },
  rerun: {
    Icon: RotateCw,
    label: "Re-run",
    title: "Review again",
    description: "A finished review is done again in full. An incomplete one goes on from what was paid for.",
  },
  stop: {
    Icon: Square,
    label: "Stop",
    title: "Stop and pause",
    description: `Running work ends within seconds. ${PAUSE_DESCRIPTION}`,
  },
  pause: {
    Icon: Pause,
    label: "Pause",
    title: "Pause",
    description: PAUSE_DESCRIPTION,
  },
  resume: {
    Icon: Play,
    label: "Resume",
    title: "Resume",
    description: "Tribunal catches up with what it has missed.",
  },
};

const ACTION_KIND_BY_NAME = {
  confirm: "confirm",
  review: "rerun",
  rerun: "rerun",
  stop: "pause",
  pause: "pause",
  resume: "resume",
} as const;

export function PullActions({ pull }: { pull: Pull }): ReactNode {
  const { state, decision, verdict, isPaused, isActive } = pull;
  if (state !== "open") return null;
  return (
    <>
      <SimpleAction pull={pull} name={isActive ? "stop" : isPaused ? "resume" : "pause"} />
      {!isActive && <SimpleAction pull={pull} name={decision ? "rerun" : "review"} />}
      <FormDialog
        trigger={
          <Button disabled={!decision}>
            <Gavel />
            Override
          </Button>
        }
        title="Override the decision"
        description="It holds for this commit only, and never counts as the human approval for a merge."
      >
        {(closeDialog) => <OverrideForm pull={pull} onDone={closeDialog} />}
      </FormDialog>
      {decision && verdict !== "INCOMPLETE" && <SimpleAction pull={pull} name="confirm" />}
    </>
  );
}

function SimpleAction({
  pull,
  name,
}: {
  pull: ActionTarget;
  name: keyof typeof SIMPLE_ACTION_DISPLAYS;
}): ReactNode {
  const { Icon, label, ...heading } = SIMPLE_ACTION_DISPLAYS[name];
  const trigger = (
    <Button>
      <Icon />
      {label}
    </Button>
  );
  return (
    <FormDialog key={name} trigger={trigger} {...heading}>
      {(closeDialog) => (
        <ActionForm
          pull={pull}
          action={{ kind: ACTION_KIND_BY_NAME[name] }}
          submitLabel={label}
          onDone={closeDialog}
        />
      )}
    </FormDialog>
  );
}

function OverrideForm({ pull, onDone }: { pull: Pull; onDone(): void }): ReactNode {
  const currentDecision = pull.verdict === "INCOMPLETE" && !pull.isOverridden ? null : pull.decision;
  const [selectedDecision, setSelectedDecision] = useState<Decision | "withdraw">(
    currentDecision === "APPROVE" ? "REQUEST_CHANGES" : "APPROVE",
  );
  const options = [
    ...DECISIONS.map((value) => ({
      value,
      label: DECISION_DISPLAYS[value].label,
      disabled: value === currentDecision,
    })),
    ...(pull.isOverridden ? [{ value: "withdraw" as const, label: "Withdraw the override" }] : []),
  ];
  return (
    <ActionForm
      pull={pull}
      action={{ kind: "override", decision: selectedDecision === "withdraw" ? null : selectedDecision }}
      reasonField={{ label: "Reason", hint: "Shown on GitHub beside your name.", isRequired: true }}
      submitLabel={selectedDecision === "withdraw" ? "Withdraw" : "Override"}
      onDone={onDone}
    >
      <RadioCards<typeof selectedDecision>
        label="Decision"
        value={selectedDecision}
        onChange={setSelectedDecision}
        options={options}
      />
    </ActionForm>
  );
}
