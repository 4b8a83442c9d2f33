"use client";

import type { ReactNode } from "react";
import { FormDialog } from "#/components/forms/form-dialog.tsx";
import { Button } from "#/components/ui/button.tsx";
import { formatPlural } from "#/components/ui/format.ts";
import { BULK_ACTIONS, type BulkAction, BulkForm } from "./bulk-form.tsx";
import type { Repository } from "./status.tsx";

type Props = { repositories: Repository[]; onDeselect(ids: number[]): void };

/** Renders the toolbar of bulk actions for the selected `repositories`. */
export function BulkActions({ repositories, onDeselect }: Props): ReactNode {
  if (repositories.length === 0) return null;
  const selectionLabel = formatPlural(repositories.length, "repository", "repositories");
  return (
    <section
      aria-label="Selected repositories"
      className="sticky bottom-4 z-10 flex flex-wrap items-center gap-2 rounded-lg border bg-raised p-3 shadow-overlay"
    >
      <p aria-live="polite" className="pl-1 font-medium">
        {selectionLabel} selected
      </p>
      <Button
        variant="ghost"
        className="mr-auto"
        onClick={() => onDeselect(repositories.map(({ id }) => id))}
      >
        Clear
      </Button>
      <div className="grid grid-cols-2 gap-2 max-sm:w-full sm:flex">
        {(Object.keys(BULK_ACTIONS) as BulkAction[]).map((action) => {
          const { label, description } = BULK_ACTIONS[action];
          return (
            <FormDialog
              key={action}
              title={`${label}: ${selectionLabel}`}
              description={description}
              trigger={<Button>{label}</Button>}
            >
              {(closeDialog) => (
                <BulkForm
                  action={action}
                  repositories={repositories}
                  onUpdated={onDeselect}
                  onDone={closeDialog}
                />
              )}
            </FormDialog>
          );
        })}
      </div>
    </section>
  );
}
