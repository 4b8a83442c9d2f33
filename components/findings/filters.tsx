import clsx from "clsx";
import { X } from "lucide-react";
import { useQueryStates } from "nuqs";
import type { ComponentProps, ReactNode } from "react";
import {
  ACTIVE_FILTER_CLASS,
  ChoiceFilter,
  FilterBar,
  RepositoryFilter,
} from "#/components/history/filters.tsx";
import { formatStatus } from "#/components/pull/findings/status.tsx";
import { toSentenceCase } from "#/components/pull/labels.tsx";
import { Button } from "#/components/ui/button.tsx";
import { Input, SearchInput } from "#/components/ui/input.tsx";
import { REVIEWERS } from "#/lib/domain/findings/finding.ts";
import { FINDING_OUTCOMES, KEPT_OUTCOMES, STORED_STATUSES } from "#/lib/domain/findings/outcome.ts";
import { REACTIONS } from "#/lib/domain/findings/reactions.ts";
import { formatRoleName, getRoleLabel } from "#/lib/domain/findings/role-labels.ts";
import { FINDING_CATEGORIES, SEVERITIES } from "#/lib/domain/findings/severity.ts";
import { OUTCOME_DISPLAYS, REACTION_LABELS } from "./outcomes.ts";
import { FINDINGS_PARAMS } from "./params.ts";

type FilterOption = { value: string; label: string };

function listOptions<Value extends string>(
  values: readonly Value[],
  formatLabel: (value: Value) => string,
): FilterOption[] {
  return values.map((value) => ({ value, label: formatLabel(value) }));
}

const CHOICE_FILTERS = [
  ["severity", [{ value: "P0,P1", label: "P0 and P1" }, ...listOptions(SEVERITIES, String)]],
  [
    "outcome",
    [
      { value: KEPT_OUTCOMES.join(), label: "Kept" },
      ...listOptions(FINDING_OUTCOMES, (outcome) => OUTCOME_DISPLAYS[outcome].label),
    ],
  ],
  ["status", listOptions(STORED_STATUSES, formatStatus)],
  ["category", listOptions(FINDING_CATEGORIES, toSentenceCase)],
  ["reviewer", listOptions([...REVIEWERS, "critic", "secretlint", "ci"], formatRoleName)],
  ["reaction", listOptions(REACTIONS, (reaction) => REACTION_LABELS[reaction])],
] as const;

export function FindingFilterBar(): ReactNode {
  const [filters, setFilters] = useQueryStates(FINDINGS_PARAMS);
  const { repositoryId, pullId, author, rule, path, from: fromDate, to: toDate } = filters;
  return (
    <FilterBar>
      <SearchInput
        label="File or directory"
        autoCapitalize="none"
        maxLength={4096}
        value={path ?? ""}
        onChange={({ target }) => setFilters({ path: target.value || null })}
        className="col-span-2 grow basis-44"
      />
      <RepositoryFilter value={repositoryId} onChange={(repositoryId) => setFilters({ repositoryId })} />
      <Input
        aria-label="Author"
        placeholder="Author's login"
        autoCapitalize="none"
        maxLength={100}
        value={author ?? ""}
        onChange={({ target }) => setFilters({ author: target.value.replace(/[@\s]/g, "") || null })}
        className={clsx("sm:max-w-30", author && ACTIVE_FILTER_CLASS)}
      />
      <Input
        aria-label="Rule"
        placeholder="Rule id"
        autoCapitalize="none"
        maxLength={4096}
        value={rule ?? ""}
        onChange={({ target }) => setFilters({ rule: target.value || null })}
        className={clsx("col-span-2 sm:max-w-36", rule && ACTIVE_FILTER_CLASS)}
      />
      <div className="col-span-2 grid grid-cols-2 gap-2 sm:flex">
        <DateFilter
          label="From"
          value={fromDate ?? ""}
          onChange={({ target }) => setFilters({ from: target.value || null })}
        />
        <DateFilter
          label="To"
          value={toDate ?? ""}
          onChange={({ target }) => setFilters({ to: target.value || null })}
        />
      </div>
      {CHOICE_FILTERS.map(([name, options]) => (
        <ChoiceFilter
          key={name}
          label={toSentenceCase(name)}
          emptyLabel={`Any ${name}`}
          options={includeSelection(options, filters[name])}
          value={filters[name]}
          onChange={(value) => setFilters({ [name]: value })}
        />
      ))}
      {pullId && (
        <Button
          className={clsx("font-normal!", ACTIVE_FILTER_CLASS)}
          onClick={() => setFilters({ pullId: null })}
        >
          One pull request <X role="img" aria-label="Remove this filter" className="size-3.5" />
        </Button>
      )}
    </FilterBar>
  );
}

/** Appends `selection` to `options` if it is missing, because a URL can select any combination of values. */
function includeSelection(options: readonly FilterOption[], selection: string | null): FilterOption[] {
  const isListed = !selection || options.some(({ value }) => value === selection);
  return isListed
    ? [...options]
    : [...options, { value: selection, label: getRoleLabel(selection) ?? selection }];
}

function DateFilter({ label, ...props }: ComponentProps<"input"> & { label: string }): ReactNode {
  return (
    <div className="flex min-w-0 items-center gap-1.5">
      <span aria-hidden className="text-muted text-xs">
        {label}
      </span>
      <Input
        type="date"
        aria-label={label}
        max="9999-12-31"
        {...props}
        className={clsx("sm:w-34", props.value && ACTIVE_FILTER_CLASS)}
      />
    </div>
  );
}
