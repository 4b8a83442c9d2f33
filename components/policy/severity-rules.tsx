"use client";

import type { ReactNode } from "react";
import { Field } from "#/components/ui/field.tsx";
import { Select } from "#/components/ui/input.tsx";
import { TagInput } from "#/components/ui/tag-input.tsx";
import { REVIEWERS } from "#/lib/domain/findings/finding.ts";
import { FINDING_CATEGORIES, SEVERITIES } from "#/lib/domain/findings/severity.ts";
import type { SeverityRule } from "#/lib/domain/policy/schema.ts";
import type { ControlProps } from "./control.tsx";
import { ItemList } from "./item-list.tsx";
import { MultiSelect } from "./multi-select.tsx";

const OPERATION_LABELS = { set: "Set to", raise: "Raise to at least", cap: "Cap at" } as const;

const OUTCOME_OPTIONS: { label: string; outcome: SeverityRule }[] = [
  ...Object.entries(OPERATION_LABELS).flatMap(([operation, operationLabel]) =>
    SEVERITIES.map((severity) => ({
      label: `${operationLabel} ${severity}`,
      outcome: { [operation]: severity },
    })),
  ),
  { label: "Ignore", outcome: { ignore: true } },
];

/** A new rule matches every finding, so its initial operation must have no effect. */
const BLANK_RULE: SeverityRule = { raise: "P2" };

export function SeverityRules(props: ControlProps<SeverityRule[]> & { firstNumber: number }): ReactNode {
  return (
    <ItemList
      itemTitle="Rule"
      blankItem={BLANK_RULE}
      emptyText="No rules. The judge's severity stands."
      {...props}
    >
      {(rule, index) => <SeverityRuleFields index={index} {...rule} />}
    </ItemList>
  );
}

function SeverityRuleFields({
  value,
  onChange,
  disabled,
  index,
}: ControlProps<SeverityRule> & { index: number }): ReactNode {
  const { category = [], path = [], reviewer = [] } = value;
  const selectedOption = OUTCOME_OPTIONS.find(({ outcome }) =>
    Object.entries(outcome).every(
      ([operation, operand]) => value[operation as keyof SeverityRule] === operand,
    ),
  );
  // Empty lists are omitted, because they match nothing although the form shows "Any".
  const updateRule = (changedMatchers: SeverityRule, outcome = selectedOption?.outcome): void => {
    const matchers = Object.entries({ category, path, reviewer, ...changedMatchers });
    onChange({
      ...Object.fromEntries(
        matchers.filter(([, matcherValues]) => Array.isArray(matcherValues) && matcherValues.length > 0),
      ),
      ...outcome,
    });
  };
  return (
    <div className="grid gap-3 text-xs sm:grid-cols-2 xl:grid-cols-[5fr_7fr_4fr_5fr]">
      <Field label="Category">
        <MultiSelect
          options={FINDING_CATEGORIES}
          value={category}
          onChange={(category) => updateRule({ category })}
          disabled={disabled}
        />
      </Field>
      <Field label="Path" name={`severity_rules.${index}.path`} listItems={path}>
        <TagInput
          value={path}
          onChange={(path) => updateRule({ path })}
          disabled={disabled}
          placeholder="Any, or src/**"
        />
      </Field>
      <Field label="Raised only by">
        <MultiSelect
          options={REVIEWERS}
          value={reviewer}
          onChange={(reviewer) => updateRule({ reviewer })}
          disabled={disabled}
        />
      </Field>
      <Field label="Then">
        <Select
          value={selectedOption?.label}
          disabled={disabled}
          onChange={({ target }) => updateRule({}, OUTCOME_OPTIONS[target.selectedIndex]?.outcome)}
        >
          {OUTCOME_OPTIONS.map(({ label }) => (
            <option key={label}>{label}</option>
          ))}
        </Select>
      </Field>
    </div>
  );
}
