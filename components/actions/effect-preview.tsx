import { ArrowRight, Info } from "lucide-react";
import type { ReactNode } from "react";
import { PostedText } from "#/components/pull/prose.tsx";
import { Disclosure } from "#/components/ui/disclosure.tsx";
import { Skeleton } from "#/components/ui/states.tsx";
import type { ActionPreview } from "#/lib/workflows/actions/preview.ts";

const LINE_CLASS = "flex gap-1.5 py-0.5 [&>svg]:mt-0.75 [&>svg]:size-3.5 [&>svg]:text-muted";

export function EffectPreview({ preview }: { preview: ActionPreview | undefined }): ReactNode {
  return (
    <section
      aria-label="Effect on GitHub"
      aria-busy={!preview}
      className="rounded-lg border bg-subtle px-3.5 py-2.5"
    >
      <h3 className="mb-1 font-medium text-muted text-xs">What this does on GitHub</h3>
      {preview ? <PreviewSteps {...preview} /> : <Skeleton className="my-2 h-10 w-2/3" />}
    </section>
  );
}

function PreviewSteps({ steps, notes }: ActionPreview): ReactNode {
  const displayedNotes =
    steps.length + notes.length === 0 ? ["Nothing changes there. It goes in the audit log."] : notes;
  return (
    <ul className="wrap-anywhere">
      {[...steps.entries()].map(([index, { summary, texts }]) => (
        <li key={index}>
          {texts.length > 0 ? (
            <Disclosure summary={summary} summaryClassName="py-0.5 [&>svg]:mt-0.75 [&>svg]:self-start">
              <div className="my-1.5 rounded-md border bg-surface px-3 py-2">
                <PostedText>{texts.join("\n\n---\n\n")}</PostedText>
              </div>
            </Disclosure>
          ) : (
            <p className={LINE_CLASS}>
              <ArrowRight />
              {summary}
            </p>
          )}
        </li>
      ))}
      {displayedNotes.map((note) => (
        <li key={note} className={LINE_CLASS}>
          <Info />
          {note}
        </li>
      ))}
    </ul>
  );
}
