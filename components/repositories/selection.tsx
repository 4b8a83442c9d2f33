import type { ReactNode } from "react";
import { Checkbox } from "#/components/ui/choice.tsx";
import type { Repository } from "./status.tsx";

export type SelectionProps = {
  selectedIds: ReadonlySet<number>;
  onSelect(ids: number[], isSelected: boolean): void;
};

function isSelectable({ level, status }: Repository): boolean {
  return level === "admin" && status !== "removed";
}

export function RepositoryCheckbox({
  repository,
  selectedIds,
  onSelect,
}: SelectionProps & { repository: Repository }): ReactNode {
  if (!isSelectable(repository)) return null;
  return (
    // The z-index keeps the checkbox above the link that covers the row.
    <label className="relative z-1 -m-2 grid cursor-pointer place-items-center p-2">
      <input
        type="checkbox"
        aria-label={`Select ${repository.owner}/${repository.name}`}
        checked={selectedIds.has(repository.id)}
        onChange={({ target }) => onSelect([repository.id], target.checked)}
        className="size-3.5"
      />
    </label>
  );
}

/** Toggles the selection of `repositories`, the search results for the account `login`. */
export function SelectAllCheckbox({
  login,
  repositories,
  selectedIds,
  onSelect,
}: SelectionProps & { login: string; repositories: Repository[] }): ReactNode {
  const ids = repositories.filter(isSelectable).map(({ id }) => id);
  if (ids.length < 2) return null;
  return (
    <Checkbox
      label={
        <>
          Select all<span className="sr-only"> in {login}</span>
        </>
      }
      checked={ids.every((id) => selectedIds.has(id))}
      onChange={({ target }) => onSelect(ids, target.checked)}
      className="text-muted text-xs/5"
    />
  );
}
