"use client";

import type { ReactNode } from "react";
import { Code } from "#/components/ui/text.tsx";
import { DESCRIPTOR_BY_KEY } from "#/lib/domain/policy/describe-keys.ts";
import { groupByLayer, type RuleListKey } from "#/lib/domain/policy/rule-lists.ts";
import type { Policy, SeverityRule } from "#/lib/domain/policy/schema.ts";
import type { ControlProps } from "./control.tsx";
import { KeyControl } from "./key-control.tsx";
import { describeValue, LAYER_NAMES } from "./labels.ts";
import { MultiSelect } from "./multi-select.tsx";
import { SeverityRules } from "./severity-rules.tsx";

type Props = Omit<ControlProps<unknown[]>, "onChange"> & {
  policyKey: RuleListKey;
  inheritedPolicy: Policy;
  onChange(value: unknown[] | undefined): void;
};

/** Shows the inherited items read-only, above the control for the items that this layer adds. */
export function RuleListControl(props: Props): ReactNode {
  const { policyKey, inheritedPolicy } = props;
  const itemsByLayer = groupByLayer<unknown>(
    inheritedPolicy[policyKey],
    inheritedPolicy.rule_layers?.[policyKey],
  );
  return (
    <>
      {[...itemsByLayer].flatMap(([layer, items]) =>
        // Each object item is rendered on its own line, because its description is long.
        (typeof items[0] === "object" ? items.map((item) => [item]) : [items]).map((lineItems, index) => (
          <p key={`${layer}-${index}`} className="text-muted text-xs/5">
            {LAYER_NAMES[layer]}: <Code>{describeValue(policyKey, lineItems)}</Code>
          </p>
        )),
      )}
      {!(props.disabled && props.value.length === 0 && itemsByLayer.size > 0) && (
        <OwnItemsControl {...props} />
      )}
    </>
  );
}

function OwnItemsControl({ policyKey, inheritedPolicy, value, onChange, disabled }: Props): ReactNode {
  const keyDescriptor = DESCRIPTOR_BY_KEY[policyKey];
  // An empty rule list adds nothing, which is the same as not setting the key.
  const controlProps = {
    disabled,
    onChange: (items: unknown) =>
      onChange((items as unknown[]).length > 0 ? (items as unknown[]) : undefined),
  };
  if (policyKey === "severity_rules")
    return (
      <SeverityRules
        value={value as SeverityRule[]}
        firstNumber={inheritedPolicy[policyKey].length + 1}
        {...controlProps}
      />
    );
  if (policyKey === "locked_keys" && keyDescriptor.valueShape.kind === "choices")
    return (
      <MultiSelect
        options={keyDescriptor.valueShape.options.toSorted()}
        value={value as string[]}
        emptyLabel="None"
        getLabel={String}
        {...controlProps}
      />
    );
  return (
    <KeyControl
      keyDescriptor={keyDescriptor}
      value={value}
      inheritedItems={inheritedPolicy[policyKey]}
      {...controlProps}
    />
  );
}
