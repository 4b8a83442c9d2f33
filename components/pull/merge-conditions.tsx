import { CircleCheck, CircleX, Clock, GitMerge, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { LinkButton } from "#/components/ui/button.tsx";
import { Card } from "#/components/ui/card.tsx";
import { Markdown } from "#/components/ui/markdown.tsx";
import { Section } from "#/components/ui/page.tsx";
import { EmptyState } from "#/components/ui/states.tsx";
import { RelativeTime } from "#/components/ui/time.tsx";
import { TEXT_CLASS_BY_TONE } from "#/components/ui/tone.ts";
import type { PullResponse } from "#/lib/server/api/routers/pulls/views/pull.ts";

const OUTCOME_DISPLAYS = {
  met: { label: "Met", tone: "success", Icon: CircleCheck },
  waiting: { label: "Waiting", tone: "neutral", Icon: Clock },
  unmet: { label: "Not met", tone: "danger", Icon: CircleX },
  stuck: { label: "Needs attention", tone: "warning", Icon: TriangleAlert },
} as const;

export function MergeConditions({ pull }: { pull: PullResponse }): ReactNode {
  const { mergeConditions: conditions, state, level, repository, isMergeEnabled, syncedAt } = pull;
  if (!conditions && isMergeEnabled && state === "open") {
    return (
      <EmptyState icon={GitMerge} title="The merge conditions are not evaluated yet">
        Merging is on. They appear after the next push, label or review.
      </EmptyState>
    );
  }
  if (!conditions) {
    const repositoryLink = (
      <LinkButton href={`/repositories/${repository.id}`}>Open the repository</LinkButton>
    );
    return (
      <EmptyState
        icon={GitMerge}
        title="Tribunal does not merge this"
        action={level === "admin" && repositoryLink}
      >
        Where an admin has switched merging on, each condition shows here with its reason.
      </EmptyState>
    );
  }
  const metCount = conditions.filter(({ outcome }) => outcome === "met").length;
  return (
    <Section
      title={`${metCount} of ${conditions.length} conditions ${state === "open" ? "are" : "were"} met`}
      description={
        state === "open" ? (
          <>
            Tribunal merges once all of them are. Last checked: {syncedAt && <RelativeTime date={syncedAt} />}
            .
          </>
        ) : (
          `As Tribunal last saw them before it was ${state}.`
        )
      }
    >
      <Card>
        <ul className="divide-y">
          {conditions.map(({ name, outcome, reason }) => {
            const { label, tone, Icon } = OUTCOME_DISPLAYS[outcome];
            return (
              <li
                key={name}
                className="grid grid-cols-[auto_1fr] gap-x-3 px-4 py-2.5 sm:grid-cols-[auto_7rem_1fr]"
              >
                <Icon role="img" aria-label={label} className={`mt-0.5 ${TEXT_CLASS_BY_TONE[tone]}`} />
                <span className="font-medium">{name}</span>
                <Markdown className="text-muted max-sm:col-start-2">{reason}</Markdown>
              </li>
            );
          })}
        </ul>
      </Card>
    </Section>
  );
}
