"use client";

import { useMutation } from "@tanstack/react-query";
import { type ReactElement, type ReactNode, useState } from "react";
import { toast } from "sonner";
import { useApi } from "#/components/data/client.tsx";
import type { RequestError } from "#/components/data/query-client.ts";
import { Form } from "#/components/forms/form.tsx";
import { FormDialog } from "#/components/forms/form-dialog.tsx";
import { Button } from "#/components/ui/button.tsx";
import { Checkbox } from "#/components/ui/choice.tsx";
import { DialogFooter } from "#/components/ui/dialog.tsx";
import { Field } from "#/components/ui/field.tsx";
import { Select, Textarea } from "#/components/ui/input.tsx";
import { Notice } from "#/components/ui/notice.tsx";
import { TagInput } from "#/components/ui/tag-input.tsx";
import { formatLessonId, MAX_LESSON_CHARACTERS } from "#/lib/domain/findings/lesson.ts";
import { mergeLists, mergeValue } from "#/lib/domain/policy/merge-lists.ts";
import {
  getLessonOwner,
  type Lesson,
  type LessonOwner,
  toLessonInput,
  useReloadLessons,
} from "./use-lessons.ts";

/** The form edits `lesson` if it is set, and otherwise adds a lesson to one of `owners`. */
type FormProps = { lesson?: Lesson; owners?: LessonOwner[]; onSaved?(): void };

export function LessonDialog({
  trigger,
  onSaved,
  ...formProps
}: FormProps & { trigger: ReactElement }): ReactNode {
  return (
    <FormDialog
      title={formProps.lesson ? `Edit ${formatLessonId(formProps.lesson.id)}` : "New lesson"}
      trigger={trigger}
    >
      {(closeDialog) => (
        <LessonForm
          {...formProps}
          onSaved={() => {
            closeDialog();
            onSaved?.();
          }}
        />
      )}
    </FormDialog>
  );
}

function LessonForm({ lesson, owners = [], onSaved }: FormProps): ReactNode {
  const [api, reloadLessons] = [useApi(), useReloadLessons()];
  const [owner, setOwner] = useState(lesson ? getLessonOwner(lesson) : (owners[0] as LessonOwner));
  const [allowsPublic, setAllowsPublic] = useState(lesson?.allowsPublic ?? false);
  const [text, setText] = useState(lesson?.text ?? "");
  const [paths, setPaths] = useState(lesson?.paths ?? []);
  // The version that the form started from. `lesson` is replaced whenever the list is refetched.
  const [baseLesson, setBaseLesson] = useState(lesson);
  const newerLesson = lesson?.version === baseLesson?.version ? undefined : lesson;
  const saveMutation = useMutation<Lesson, RequestError>({
    mutationFn() {
      if (owner.kind === "account")
        return baseLesson
          ? api.lessons.editInAccount.call({
              ...toLessonInput(baseLesson, "accountId"),
              text,
              paths,
              allowsPublic,
            })
          : api.lessons.addToAccount.call({ accountId: owner.id, text, paths, allowsPublic });
      return baseLesson
        ? api.lessons.edit.call({ ...toLessonInput(baseLesson, "repositoryId"), text, paths })
        : api.lessons.add.call({ repositoryId: owner.id, text, paths });
    },
    async onSuccess({ id }) {
      toast.success(`Saved ${formatLessonId(id)}`);
      await reloadLessons();
      onSaved?.();
    },
    onError: () => void reloadLessons(),
  });
  const isStale = newerLesson !== undefined && !saveMutation.isPending && !saveMutation.isSuccess;

  function mergeNewerVersion(): void {
    if (!baseLesson || !newerLesson) return;
    setText(mergeValue({ base: baseLesson.text, ours: text, theirs: newerLesson.text }).value);
    setPaths(mergeLists({ base: baseLesson.paths, ours: paths, theirs: newerLesson.paths }).value);
    setAllowsPublic(
      mergeValue({
        base: baseLesson.allowsPublic,
        ours: allowsPublic,
        theirs: newerLesson.allowsPublic,
      }).value,
    );
    setBaseLesson(newerLesson);
    saveMutation.reset();
  }

  return (
    <Form error={isStale ? null : saveMutation.error} onSubmit={() => saveMutation.mutateAsync()}>
      {!lesson && (
        <Field label="Repository">
          <Select
            value={owner.label}
            onChange={({ target }) => setOwner(owners.find(({ label }) => label === target.value) ?? owner)}
          >
            {owners.map(({ label }) => (
              <option key={label}>{label}</option>
            ))}
          </Select>
        </Field>
      )}
      <Field
        label="Lesson"
        hint="The panel sees only these words, so let them stand alone and give the reason."
        name="text"
      >
        <Textarea
          required
          rows={4}
          maxLength={MAX_LESSON_CHARACTERS}
          placeholder="Prices are whole cents, so rounding down after tax is intended."
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
      </Field>
      <Field
        label="Paths"
        hint="Globs, as in .gitignore. Put one that contains a space in double quotes. With none, it holds for every file."
        name="paths"
        listItems={paths}
      >
        <TagInput placeholder="src/billing/" value={paths} onChange={setPaths} />
      </Field>
      {owner.kind === "account" && (
        <Checkbox
          label="Also use it in public repositories, where a finding can quote it"
          checked={allowsPublic}
          onChange={(event) => setAllowsPublic(event.target.checked)}
        />
      )}
      {isStale && (
        <Notice
          tone="warning"
          title={`${newerLesson.history.at(-1)?.actor} changed this lesson while you were editing`}
        >
          <p className="whitespace-pre-line">{newerLesson.text}</p>
          <p className="text-muted text-xs">For {newerLesson.paths.join(", ") || "every file"}</p>
        </Notice>
      )}
      <DialogFooter>
        {isStale ? (
          <Button key="rebase" variant="primary" onClick={mergeNewerVersion}>
            Put my changes on top
          </Button>
        ) : (
          <Button key="save" type="submit" variant="primary" isPending={saveMutation.isPending}>
            {lesson ? "Save" : "Add lesson"}
          </Button>
        )}
      </DialogFooter>
    </Form>
  );
}
