import { Reply } from "lucide-react";
import type { ReactNode } from "react";
import { scrollElementIntoView, usePullUrlState } from "#/components/pull/url-state.tsx";
import { Section } from "#/components/ui/page.tsx";
import { EmptyState } from "#/components/ui/states.tsx";
import type { PullResponse } from "#/lib/server/api/routers/pulls/views/pull.ts";
import { CommentResponse } from "./comment-response.tsx";

export function Responses({ pull }: { pull: PullResponse }): ReactNode {
  const { iteration: selectedIteration } = usePullUrlState();
  if (pull.responses.length === 0) {
    return (
      <EmptyState icon={Reply} title="No responses">
        Tribunal answers comments on its own pull requests, and on others when a writer asks for a fix.
      </EmptyState>
    );
  }
  return (
    <div className="space-y-6">
      {pull.responses.toReversed().map((response, index) => (
        <div
          key={response.iteration}
          ref={response.iteration === selectedIteration ? scrollElementIntoView : undefined}
        >
          <Section title={`Iteration ${response.iteration}`}>
            {response.comments.map((comment) => (
              <CommentResponse
                key={comment.key}
                pull={pull}
                response={response}
                comment={comment}
                isPatchInitiallyOpen={
                  selectedIteration ? response.iteration === selectedIteration : index === 0
                }
              />
            ))}
          </Section>
        </div>
      ))}
    </div>
  );
}
