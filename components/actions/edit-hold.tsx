"use client";

import { type ReactNode, useState } from "react";
import { Card } from "#/components/ui/card.tsx";
import { Disclosure } from "#/components/ui/disclosure.tsx";
import { Field } from "#/components/ui/field.tsx";
import { Input, Textarea } from "#/components/ui/input.tsx";
import { ActionForm, type ActionFormProps } from "./action-form.tsx";
import { FindingLine, type Hold, HoldContent } from "./hold-content.tsx";

type Props = Pick<ActionFormProps, "pull" | "onDone" | "onUseNewerHold"> & { hold: Hold };
type Finding = Hold["findings"][number];

export function EditHold(props: Props): ReactNode {
  return props.hold.of === "review" ? <EditReview {...props} /> : <EditFixes {...props} />;
}

function EditReview({ hold, ...formProps }: Props): ReactNode {
  const [editsByFindingNumber, setEditsByFindingNumber] = useState<
    Record<number, Partial<Pick<Finding, "title" | "claim" | "fix">>>
  >({});
  const textEdits = hold.findings.flatMap(({ number }) =>
    editsByFindingNumber[number] ? { finding: number, ...editsByFindingNumber[number] } : [],
  );
  const getFieldName = ({ number }: Finding, key: string): string | undefined =>
    editsByFindingNumber[number] &&
    `action.wordings.${textEdits.findIndex(({ finding: findingNumber }) => findingNumber === number)}.${key}`;
  const getFieldProps = (finding: Finding, key: "title" | "claim" | "fix") => ({
    value: editsByFindingNumber[finding.number]?.[key] ?? finding[key],
    onChange: ({ target }: { target: { value: string } }): void =>
      setEditsByFindingNumber({
        ...editsByFindingNumber,
        [finding.number]: { ...editsByFindingNumber[finding.number], [key]: target.value },
      }),
  });
  const hint =
    "Appears at the top of the review. To dismiss a finding, or to change a severity or the decision, use the pull request's page.";
  return (
    <ActionForm
      {...formProps}
      action={{ kind: "release", holdId: hold.id, wordings: textEdits }}
      reasonField={{ label: "Your note (optional)", hint, isRequired: false }}
      submitLabel="Post edited review"
    >
      <Card className="divide-y empty:hidden">
        {hold.findings.map((finding, index) => (
          <Disclosure
            key={finding.number}
            defaultOpen={index === 0}
            summaryClassName="px-3.5 py-2"
            summary={<FindingLine {...finding} {...editsByFindingNumber[finding.number]} />}
          >
            <div className="space-y-3 px-3.5 pb-3.5">
              <Field label="Title" name={getFieldName(finding, "title")}>
                <Input required {...getFieldProps(finding, "title")} />
              </Field>
              <Field label="What is wrong" name={getFieldName(finding, "claim")}>
                <Textarea required rows={3} {...getFieldProps(finding, "claim")} />
              </Field>
              <Field label="How to fix it" name={getFieldName(finding, "fix")}>
                <Textarea rows={2} {...getFieldProps(finding, "fix")} />
              </Field>
            </div>
          </Disclosure>
        ))}
      </Card>
    </ActionForm>
  );
}

function EditFixes({ hold, ...formProps }: Props): ReactNode {
  const [textByChangeIndex, setTextByChangeIndex] = useState<Record<number, string>>({});
  const changes = hold.changes.filter(({ kind }) => kind !== "delete");
  const hasMultipleCommits = changes.some(({ commit: commitIndex }) => commitIndex > 0);
  const rewrites = changes.flatMap(({ commit: commitIndex, path, line }, index) => {
    const text = textByChangeIndex[index];
    return text === undefined
      ? []
      : { commit: commitIndex, path, line, lines: text === "" ? [] : text.split(/\r?\n/) };
  });
  const editedChanges = changes.filter((_, index) => textByChangeIndex[index] !== undefined);
  const [subjectByCommitIndex, setSubjectByCommitIndex] = useState<Record<number, string>>({});
  const editedCommitIndexes = [...new Set(rewrites.map(({ commit: commitIndex }) => commitIndex))];
  const commitSubjects = editedCommitIndexes.flatMap((commitIndex) => {
    const subject = subjectByCommitIndex[commitIndex]?.trim();
    return subject ? { commit: commitIndex, subject } : [];
  });
  return (
    <ActionForm
      {...formProps}
      action={{ kind: "release", holdId: hold.id, rewrites, subjects: commitSubjects }}
      submitLabel="Push edited fixes"
    >
      <HoldContent pullId={formProps.pull.id} hold={hold} />
      {changes.map((change, index) => (
        <Field
          key={`${change.commit}:${describeChange(change)}`}
          label={describeChange(change)}
          name={`action.rewrites.${editedChanges.indexOf(change)}`}
          hint={hasMultipleCommits ? change.subject : undefined}
        >
          <Textarea
            className="font-mono"
            spellCheck={false}
            wrap="off"
            rows={Math.min(change.lines.length + 1, 16)}
            value={textByChangeIndex[index] ?? change.lines.join("\n")}
            onChange={({ target }) => setTextByChangeIndex({ ...textByChangeIndex, [index]: target.value })}
          />
        </Field>
      ))}
      {editedCommitIndexes.map((commitIndex) => (
        <Field
          key={commitIndex}
          name={`action.subjects.${commitSubjects.findIndex((subject) => subject.commit === commitIndex)}`}
          label={`Subject of ${hasMultipleCommits ? `commit ${commitIndex + 1}` : "the commit"} (optional)`}
          hint="Replaces Tribunal's description in the commit and its replies. If empty, they only name the files."
        >
          <Input
            maxLength={72}
            value={subjectByCommitIndex[commitIndex] ?? ""}
            onChange={({ target }) =>
              setSubjectByCommitIndex({ ...subjectByCommitIndex, [commitIndex]: target.value })
            }
          />
        </Field>
      ))}
    </ActionForm>
  );
}

function describeChange({ path, kind, line, removes: removedLineCount }: Hold["changes"][number]): string {
  if (kind !== "edit") return `${path}, ${kind === "create" ? "a new file" : "deleted"}`;
  if (removedLineCount === 0) return `${path}, before line ${line}`;
  return `${path}, in place of ${removedLineCount === 1 ? `line ${line}` : `lines ${line} to ${line + removedLineCount - 1}`}`;
}
