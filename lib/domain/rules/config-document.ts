import { isNode, LineCounter, parseDocument } from "yaml";
import type * as z from "zod";
import { findPasteError } from "#/lib/domain/policy/paste-error.ts";
import { type Guidance, markInvalid } from "./guidance.ts";

/** Another tool's YAML or JSON file. A value of the wrong type is added to `parseErrors`, and parsing continues. */
export type ConfigDocument = {
  parseErrors: Guidance[];
  /** `expectedDescription` describes `schema` in errors. Returns undefined for a missing or invalid value. */
  readValue<Value>(
    keyPath: KeyPath,
    schema: z.ZodType<Value>,
    expectedDescription: string,
  ): Value | undefined;
  readList<Item>(keyPath: KeyPath, schema: z.ZodType<Item>, expectedDescription: string): ListItem<Item>[];
};

type KeyPath = (string | number)[];
export type ListItem<Item> = { item: Item; index: number; line: number };

const MAX_LIST_ITEMS = 500;

export function parseConfigDocument(path: string, text: string): ConfigDocument {
  const lineCounter = new LineCounter();
  const source = path.toLowerCase().endsWith(".json") ? stripJsonComments(text) : quoteGlobValues(text);
  const document = parseDocument(source, {
    lineCounter,
    prettyErrors: false,
    uniqueKeys: false,
    merge: true,
  });
  const parseErrors: Guidance[] = [];
  let rootValue: unknown;
  const [syntaxError] = document.errors;
  if (syntaxError) {
    const { offset, message } = findPasteError(source) ?? {
      offset: syntaxError.pos[0],
      message: syntaxError.message,
    };
    parseErrors.push(markInvalid(path, lineCounter.linePos(offset).line, message.slice(0, 200)));
  } else {
    try {
      rootValue = document.toJS({
        // An escape sequence can produce characters that Postgres rejects.
        reviver: (_key, value) =>
          typeof value === "string" ? value.replaceAll("\0", "").toWellFormed() : value,
      });
    } catch (error) {
      const line = lineCounter.linePos(Math.max(source.search(/(?<=[:-] )\*/), 0)).line;
      parseErrors.push(markInvalid(path, line, (error as Error).message.slice(0, 200)));
    }
  }

  const getValue = (keyPath: KeyPath): unknown =>
    keyPath.reduce<unknown>((value, key) => (value as Record<string, unknown> | null)?.[key], rootValue);
  const getLine = (keyPath: KeyPath): number => {
    const node = document.getIn(keyPath, true);
    return lineCounter.linePos((isNode(node) && node.range?.[0]) || 0).line;
  };
  const addParseError = (keyPath: KeyPath, expectedDescription: string): void => {
    const name = keyPath.filter((key) => typeof key === "string").join(".");
    const valueName = typeof keyPath.at(-1) === "number" ? `an item of ${name}` : name || "the file";
    parseErrors.push(markInvalid(path, getLine(keyPath), `${valueName} must be ${expectedDescription}`));
  };
  const readValue: ConfigDocument["readValue"] = (keyPath, schema, expectedDescription) => {
    const parseResult = schema.nullish().safeParse(getValue(keyPath));
    if (!parseResult.success) addParseError(keyPath, expectedDescription);
    return parseResult.data ?? undefined;
  };
  const readList: ConfigDocument["readList"] = (keyPath, schema, expectedDescription) => {
    const listValue = getValue(keyPath) ?? [];
    if (!Array.isArray(listValue) || listValue.length > MAX_LIST_ITEMS) {
      addParseError(keyPath, `a list of at most ${MAX_LIST_ITEMS} items`);
      return [];
    }
    return listValue.flatMap((_, index) => {
      const item = readValue([...keyPath, index], schema, expectedDescription);
      return item === undefined ? [] : [{ item, index, line: getLine([...keyPath, index]) }];
    });
  };
  if (rootValue !== undefined && rootValue !== null && rootValue.constructor !== Object)
    addParseError([], "a mapping");
  return { parseErrors, readValue, readList };
}

/** Removes the comments in `text`, which Greptile's JSON examples contain. Line numbers are preserved. */
function stripJsonComments(text: string): string {
  return text.replace(/"(?:[^"\\\n]|\\.)*"?|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g, (token) =>
    token.startsWith('"') ? token : token.replace(/[^\n]/g, ""),
  );
}

/** Quotes the globs in `text`, because YAML parses an unquoted `*.ts` as an alias and `!dist` as a tag. */
function quoteGlobValues(text: string): string {
  return text.replace(/^([ -]*(?:path:|-) +)([*!{](?=[^\s"']*[./*])[^\s"']*)(?= *$| +#)/gm, "$1'$2'");
}
