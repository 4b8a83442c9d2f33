"use client";

import { ArrowDown, ArrowUp, Plus, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { Button, IconButton } from "#/components/ui/button.tsx";
import type { ControlProps } from "./control.tsx";

type Props<Item> = ControlProps<Item[]> & {
  /** The label of one item in sentence case, such as "Rule". */
  itemTitle: string;
  /** The number of the first item, which follows the inherited items. */
  firstNumber: number;
  blankItem: Item;
  /** The text shown if the list is empty and disabled. */
  emptyText: string;
  children(item: ControlProps<Item>, index: number): ReactNode;
};

/** Adds, moves and removes the items of a list. `children` renders the fields of one item. */
export function ItemList<Item>(props: Props<Item>): ReactNode {
  const { value: items, onChange, disabled, itemTitle, firstNumber, blankItem, emptyText, children } = props;
  const moveItem = (item: Item, fromIndex: number, toIndex: number): void =>
    onChange(items.toSpliced(fromIndex, 1).toSpliced(toIndex, 0, item));
  return (
    <div className="space-y-2">
      {items.map((item, index) => (
        <fieldset
          key={index}
          aria-label={`${itemTitle} ${firstNumber + index}`}
          className="min-w-0 rounded-lg border bg-subtle px-3 pt-1.5 pb-3"
        >
          <div className="flex min-h-8 items-center">
            <span className="mr-auto font-medium text-muted text-xs">
              {itemTitle} {firstNumber + index}
            </span>
            {!disabled && (
              <>
                <IconButton
                  label="Move up"
                  disabled={index === 0}
                  onClick={() => moveItem(item, index, index - 1)}
                >
                  <ArrowUp />
                </IconButton>
                <IconButton
                  label="Move down"
                  disabled={index === items.length - 1}
                  onClick={() => moveItem(item, index, index + 1)}
                >
                  <ArrowDown />
                </IconButton>
                {/* The next item takes this index, so a double click would remove it too. */}
                <IconButton
                  label={`Remove ${itemTitle.toLowerCase()}`}
                  data-ignores-double-click
                  onClick={() => onChange(items.toSpliced(index, 1))}
                >
                  <Trash2 />
                </IconButton>
              </>
            )}
          </div>
          {children(
            { value: item, onChange: (changedItem) => onChange(items.with(index, changedItem)), disabled },
            index,
          )}
        </fieldset>
      ))}
      {disabled ? (
        items.length === 0 && <p className="text-muted">{emptyText}</p>
      ) : (
        <Button size="sm" onClick={() => onChange([...items, blankItem])}>
          <Plus />
          Add {itemTitle.toLowerCase()}
        </Button>
      )}
    </div>
  );
}
