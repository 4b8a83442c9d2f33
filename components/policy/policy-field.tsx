"use client";

import clsx from "clsx";
import { Lock, Undo2 } from "lucide-react";
import { type ReactNode, useId } from "react";
import { ChannelsEditor } from "#/components/channels/channels-editor.tsx";
import { FieldIssues } from "#/components/forms/field-issues.tsx";
import { formatIssueMessage, isIssueInField } from "#/components/forms/issues.ts";
import { Badge } from "#/components/ui/badge.tsx";
import { ControlContext } from "#/components/ui/field.tsx";
import type { KeyDescriptor } from "#/lib/domain/policy/describe-keys.ts";
import type { FieldProblem } from "#/lib/domain/policy/edit.ts";
import { isOwnerKey } from "#/lib/domain/policy/edit.ts";
import { isRuleListKey } from "#/lib/domain/policy/rule-lists.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import { KeyControl } from "./key-control.tsx";
import { describeValue, LAYER_NAMES } from "./labels.ts";
import { ModeChoice } from "./mode-choice.tsx";
import { OverrideNotes } from "./override-notes.tsx";
import { RuleListControl } from "./rule-list-control.tsx";
import type { PolicyDraft } from "./use-draft.ts";
import type { PolicyResponse, PolicyScope } from "./use-policy-calls.ts";

export type PolicyEditorContext = { scope: PolicyScope; policyResponse: PolicyResponse; draft: PolicyDraft };

const WIDE_KEYS = ["mode", "severity_rules", "notify"];

type Props = PolicyEditorContext & { keyDescriptor: KeyDescriptor };

export function PolicyField(props: Props): ReactNode {
  return (
    <FieldIssues
      issues={props.draft.problems.filter((problem) => isIssueInField(problem, props.keyDescriptor.name))}
    >
      {([problem]) => <FieldRow problem={problem} {...props} />}
    </FieldIssues>
  );
}

/** `problem` is a validation error that no nested field displays. */
function FieldRow({
  keyDescriptor,
  problem,
  ...editorContext
}: Props & { problem?: FieldProblem }): ReactNode {
  const { policyResponse, draft } = editorContext;
  const { name, title, description, valueShape } = keyDescriptor;
  const id = useId();
  const invalidItem =
    valueShape.kind === "list" &&
    (draft.values[name] as string[] | undefined)?.[Number(problem?.field.split(".")[1])];
  const error = problem && formatIssueMessage(invalidItem ? `“${invalidItem}”` : title, problem.message);
  const controlAttributes = {
    id,
    "aria-describedby": `${id}-help ${id}-error`,
    "aria-invalid": Boolean(error),
  };
  const lockingLayer =
    policyResponse.inherited.locks[name] ??
    (draft.values.locked_keys?.some((key) => key === name) && editorContext.scope.kind);
  const isWide = WIDE_KEYS.includes(name) || "fields" in valueShape;
  return (
    <div
      id={name}
      className={clsx("grid scroll-mt-24 gap-x-8 gap-y-2 px-4 py-3.5 sm:px-5", !isWide && "md:grid-cols-2")}
    >
      <div className="min-w-0 space-y-0.5">
        <div className="flex min-h-6 flex-wrap items-center gap-x-2">
          <label htmlFor={id} className="font-medium">
            {title}
          </label>
          <SourceBadges keyDescriptor={keyDescriptor} {...editorContext} />
          {lockingLayer && (
            <Badge>
              <Lock /> Locked by the {lockingLayer}
            </Badge>
          )}
        </div>
        <p id={`${id}-help`} className="text-muted text-xs">
          {description}{" "}
          <code className="whitespace-nowrap rounded bg-subtle px-1 font-mono text-[0.92em]">{name}</code>
        </p>
      </div>
      <div className="min-w-0 space-y-1.5 self-center">
        <ControlContext value={isWide ? {} : controlAttributes}>
          <FieldControl keyDescriptor={keyDescriptor} {...editorContext} />
        </ControlContext>
        {error && (
          <p id={`${id}-error`} role="alert" className="wrap-anywhere text-danger text-xs">
            {error}
          </p>
        )}
        <OverrideNotes policyKey={name} {...editorContext} />
      </div>
    </div>
  );
}

function FieldControl({ keyDescriptor, scope, policyResponse, draft }: Props): ReactNode {
  const { name } = keyDescriptor;
  const isLocked = name in policyResponse.inherited.locks;
  const isInherited = isLocked || !(name in draft.values);
  const value = isInherited ? policyResponse.inherited.policy[name] : draft.values[name];
  const controlProps = {
    onChange: (newValue: unknown) => draft.set(name, newValue),
    disabled:
      !policyResponse.canEdit ||
      isLocked ||
      isOwnerKey(name) ||
      (name === "locked_keys" && scope.kind === "repository"),
  };
  if (name === "mode") return <ModeChoice value={value as Policy["mode"]} {...controlProps} />;
  if (isRuleListKey(name))
    return (
      <RuleListControl
        policyKey={name}
        inheritedPolicy={policyResponse.inherited.policy}
        value={isInherited ? [] : (value as unknown[])}
        {...controlProps}
      />
    );
  if (name === "notify")
    return (
      <ChannelsEditor
        scope={scope}
        value={value as Policy["notify"]}
        savedChannels={policyResponse.values.notify ?? []}
        addressStore={draft.addressStore}
        isInherited={isInherited}
        {...controlProps}
      />
    );
  return <KeyControl keyDescriptor={keyDescriptor} value={value} {...controlProps} />;
}

function SourceBadges({ keyDescriptor: { name, title }, policyResponse, draft }: Props): ReactNode {
  const isChanged = draft.changes.some(({ key }) => key === name);
  const unsavedBadge = isChanged && <Badge tone="warning">Unsaved</Badge>;
  if (!(name in draft.values)) {
    const sourceLayer = policyResponse.inherited.sources[name];
    return (
      <>
        {sourceLayer === "default" ? (
          <span className="text-muted text-xs">{LAYER_NAMES.default}</span>
        ) : (
          <Badge>{isOwnerKey(name) ? "Set by the owner" : LAYER_NAMES[sourceLayer]}</Badge>
        )}
        {unsavedBadge}
      </>
    );
  }
  return (
    <>
      {unsavedBadge || <Badge tone="accent">Set here</Badge>}
      {policyResponse.canEdit && (
        <button
          type="button"
          aria-label={`Inherit: ${title}`}
          title={`Go back to ${describeValue(name, policyResponse.inherited.policy[name])}`}
          onClick={() => draft.set(name, undefined)}
          className="flex h-6 items-center gap-1 rounded text-muted text-xs hover:text-foreground"
        >
          <Undo2 className="size-3" />
          Inherit
        </button>
      )}
    </>
  );
}
