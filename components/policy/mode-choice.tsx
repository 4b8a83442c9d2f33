"use client";

import type { ReactNode } from "react";
import { RadioCards } from "#/components/ui/choice.tsx";
import { Notice } from "#/components/ui/notice.tsx";
import type { Policy } from "#/lib/domain/policy/schema.ts";

type Mode = Policy["mode"];

const MODE_OPTIONS = [
  { value: "observe", label: "Observe", description: "Posts nothing. Results stay in the dashboard." },
  { value: "advise", label: "Advise", description: "Posts each decision as a comment, with a check run." },
  {
    value: "decide",
    label: "Decide",
    description: "Approves and blocks. Its approval can count as a required review.",
  },
] as const;

export function ModeChoice(props: {
  value: Mode | null;
  onChange(mode: Mode): void;
  disabled?: boolean;
}): ReactNode {
  return (
    <div className="space-y-2 max-sm:*:grid-cols-1">
      <RadioCards label="Mode" options={MODE_OPTIONS} {...props} />
      {props.value === "decide" && (
        <Notice tone="warning" title="An App's approval can count toward required reviews">
          Where a branch needs one approval, Tribunal's may be enough to merge. To keep a person in the loop,
          require one more, or a code owner's.
        </Notice>
      )}
    </div>
  );
}
