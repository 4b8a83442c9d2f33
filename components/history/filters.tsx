import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import type { ReactNode } from "react";
import { useApi } from "#/components/data/client.tsx";
import { Select } from "#/components/ui/input.tsx";

export const FILTER_DEBOUNCE_MS = 200;

/** Styles a control whose filter is active. */
export const ACTIVE_FILTER_CLASS = "border-accent/50! bg-accent-soft! text-accent";

export function FilterBar({ children }: { children: ReactNode }): ReactNode {
  return <search className="grid grid-cols-2 gap-2 sm:flex sm:flex-wrap">{children}</search>;
}

type FilterProps<Value> = { value: Value | null; onChange(value: NoInfer<Value> | null): void };

type ChoiceFilterProps<Value> = FilterProps<Value> & {
  label: string;
  /** The label of the option that disables the filter. */
  emptyLabel: string;
  options: { value: NoInfer<Value>; label: string }[];
};

export function ChoiceFilter<Value extends string | number>({
  label,
  emptyLabel,
  options,
  value,
  onChange,
}: ChoiceFilterProps<Value>): ReactNode {
  return (
    <Select
      aria-label={label}
      value={value ?? ""}
      onChange={({ target }) =>
        onChange(options.find((option) => String(option.value) === target.value)?.value ?? null)
      }
      className={clsx(
        "sm:max-w-48 sm:*:field-sizing-content",
        value !== null && "text-accent [&_select]:border-accent/50 [&_select]:bg-accent-soft",
      )}
    >
      <option value="">{emptyLabel}</option>
      {options.map((option) => (
        <option key={option.value} value={option.value}>
          {option.label}
        </option>
      ))}
    </Select>
  );
}

export function RepositoryFilter(props: FilterProps<number>): ReactNode {
  const { data: repositoryList } = useQuery(
    useApi().lists.repositoryNames.queryOptions({ meta: { isLive: false } }),
  );
  const options =
    repositoryList?.items.map(({ id, owner, name }) => ({ value: id, label: `${owner}/${name}` })) ?? [];
  return <ChoiceFilter label="Repository" emptyLabel="All repositories" options={options} {...props} />;
}
