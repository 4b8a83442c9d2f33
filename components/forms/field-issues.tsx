"use client";

import { createContext, type ReactNode, use, useLayoutEffect, useState } from "react";
import type { ValidationIssue } from "#/lib/server/api/errors.ts";
import { formatIssueMessage, isIssueInField } from "./issues.ts";

type IssuesContextValue = {
  issues: ValidationIssue[];
  setFieldNames(updateNames: (names: string[]) => string[]): void;
};

const IssuesContext = createContext<IssuesContextValue | null>(null);

type Props = { issues: ValidationIssue[]; children(unassignedIssues: ValidationIssue[]): ReactNode };

/** Passes each issue to the mounted `Field` with its path. `children` must render the unassigned issues. */
export function FieldIssues({ issues, children }: Props): ReactNode {
  const [fieldNames, setFieldNames] = useState<string[]>([]);
  const unassignedIssues = issues.filter((issue) => !fieldNames.some((name) => isIssueInField(issue, name)));
  return <IssuesContext value={{ issues, setFieldNames }}>{children(unassignedIssues)}</IssuesContext>;
}

/** Returns the message for the field at the path `name`. For a list, the message quotes the invalid item. */
export function useFieldError(name: string | undefined, listItems?: readonly string[]): string | undefined {
  const { issues, setFieldNames } = use(IssuesContext) ?? {};
  useLayoutEffect(() => {
    if (name === undefined) return;
    setFieldNames?.((names) => [...names, name]);
    return () => setFieldNames?.((names) => names.filter((otherName) => otherName !== name));
  }, [name, setFieldNames]);

  if (name === undefined) return undefined;
  const issue = issues?.find((candidate) => isIssueInField(candidate, name));
  if (!issue) return undefined;
  if (issue.field === name || !listItems) return formatIssueMessage("This", issue.message);
  const item = listItems[Number(issue.field.slice(name.length + 1))];
  return item === undefined ? undefined : formatIssueMessage(`“${item}”`, issue.message);
}
