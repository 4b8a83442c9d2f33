"use client";

import clsx from "clsx";
import { X } from "lucide-react";
import { type ComponentProps, type KeyboardEvent, type ReactNode, useState } from "react";
import { parseTags } from "#/components/forms/parse-tags.ts";
import { useControl } from "./field.tsx";
import { CONTROL_CLASS } from "./input.tsx";

type TagInputProps = Omit<ComponentProps<"input">, "value" | "onChange"> & {
  value: readonly string[];
  onChange(value: string[]): void;
  /** Whether a tag can contain spaces. If so, only a comma or Enter ends a tag. */
  allowsSpaces?: boolean;
};

/** `tags` are the last items of the value, which are still displayed as `text`. */
type TagDraft = { text: string; tags: string[] };

const EMPTY_DRAFT: TagDraft = { text: "", tags: [] };

/** Adds typed text to `value` immediately, so that a blur causes no layout shift during a click. */
export function TagInput({ value, onChange, placeholder, allowsSpaces, ...props }: TagInputProps): ReactNode {
  const [storedDraft, setDraft] = useState(EMPTY_DRAFT);
  const isDraftCurrent = storedDraft.tags.every((tag, index, { length }) => value.at(index - length) === tag);
  const draft = isDraftCurrent ? storedDraft : EMPTY_DRAFT;
  const completeTags = value.slice(0, value.length - draft.tags.length);

  function handleTextChange(text: string): void {
    const { tags, isComplete } = parseTags(text, allowsSpaces);
    const newTags = tags.filter((tag) => !completeTags.includes(tag));
    setDraft(isComplete ? EMPTY_DRAFT : { text, tags: newTags });
    onChange([...completeTags, ...newTags]);
  }

  function removeTag(tag: string, control: Element): void {
    // The enclosing form detects unsaved input by this event.
    control.parentElement?.dispatchEvent(new Event("input", { bubbles: true }));
    onChange(value.filter((otherTag) => otherTag !== tag));
  }

  function handleKeyDown(event: KeyboardEvent): void {
    const lastTag = completeTags.at(-1);
    if (event.key === "Backspace" && draft.text === "" && lastTag && !event.repeat)
      removeTag(lastTag, event.currentTarget);
    if (event.key !== "Enter" || event.ctrlKey || event.metaKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    setDraft(EMPTY_DRAFT);
  }

  return (
    <div
      className={clsx(
        CONTROL_CLASS,
        "flex min-h-8 flex-wrap gap-1 p-0.75 outline-accent has-aria-invalid:border-danger has-disabled:bg-subtle has-[input:focus]:outline-2",
      )}
    >
      {completeTags.map((tag) => (
        <Tag
          key={tag}
          label={tag}
          onRemove={props.disabled ? undefined : (button) => removeTag(tag, button)}
        />
      ))}
      <input
        {...useControl()}
        {...props}
        value={draft.text}
        placeholder={value.length === 0 ? placeholder : undefined}
        autoCapitalize="none"
        spellCheck={false}
        onChange={(event) => handleTextChange(event.target.value)}
        onKeyDown={handleKeyDown}
        className="h-6 w-0 grow basis-24 px-1.5 outline-none placeholder:text-muted"
      />
    </div>
  );
}

export function Tag({ label, onRemove }: { label: string; onRemove?(button: Element): void }): ReactNode {
  return (
    <span className="flex min-h-6 max-w-full items-center rounded bg-hover font-mono text-xs">
      <span className="wrap-anywhere pl-2 last:pr-2">{label}</span>
      {onRemove && (
        <button
          type="button"
          aria-label={`Remove ${label}`}
          onClick={({ currentTarget }) => onRemove(currentTarget)}
          className="grid size-6 shrink-0 place-items-center rounded text-muted hover:text-foreground"
        >
          <X className="size-3" />
        </button>
      )}
    </span>
  );
}
