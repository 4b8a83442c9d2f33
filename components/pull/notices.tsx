import type { ReactNode } from "react";
import { HeldItems } from "#/components/actions/held-items.tsx";
import { Notice } from "#/components/ui/notice.tsx";
import { DECISION_DISPLAYS } from "#/components/ui/review-badges.tsx";
import type { Decision } from "#/lib/domain/findings/decision.ts";
import type { PullResponse } from "#/lib/server/api/routers/pulls/views/pull.ts";
import { WriterProse } from "./prose.tsx";
import { canActOnPull } from "./selectors.ts";

/** `replacedDecision` equals `decision` if the override kept the decision of an incomplete review. */
function describeOverride(
  { actor, replaced: replacedDecision }: NonNullable<PullResponse["override"]>,
  decision: Decision,
): string {
  const { label } = DECISION_DISPLAYS[decision];
  return replacedDecision === decision
    ? `${actor} set the decision to “${label}”`
    : `${actor} replaced “${DECISION_DISPLAYS[replacedDecision].label}” with “${label}”`;
}

export function PullNotices({ pull }: { pull: PullResponse }): ReactNode {
  const { status, override, decision, isPaused, state } = pull;
  return (
    <>
      {canActOnPull(pull) && <HeldItems pullId={pull.id} />}
      {override && decision && (
        <Notice tone="accent" title={describeOverride(override, decision)}>
          <WriterProse>{override.reason ?? ""}</WriterProse>
        </Notice>
      )}
      {isPaused && status.code !== "paused" && state === "open" && (
        <Notice title="Paused">
          Tribunal starts nothing here until someone with write access resumes it.
        </Notice>
      )}
    </>
  );
}
