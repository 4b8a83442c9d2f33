import { findWordIndex } from "./words.ts";

/** Patterns for the text before and after a name on its definition line. */
const DEFINITION_PATTERNS = [
  // A name after a declaration keyword.
  {
    prefix:
      /\b(?:function\*?|func?|fn|def[a-z]*|class|interface|struct|enum|trait|type|record|module|object|protocol|model|message|table|TABLE|rpc|define|macro_rules!|const|static|let|va[lr])\s+(?:\([^)]*\)\s*|self\.|mut |[*&"])?$/,
    suffix: /^/,
  },
  // A name after a type or modifiers, as in Java and C.
  {
    prefix:
      /^(?!(?:return|await|new|else|throw|yield|if|go|defer|case|assert)\b)[\w[][\w\s<>[\],.?*&:]*[\s*&:]\$?$/,
    suffix: /^\s*(?:[(<;{=:?]|$)/,
  },
  // A member that starts its line.
  {
    prefix: /^(?:(?:module\.)?exports\.|\w+\.prototype\.|self\.|[@#}] ?)?$/,
    suffix: /^(?:\??:\s|\s*=[^=]|\s+[\w*[]|(?:<.*>)?\((?:$|.*(?:[{(]$|\):|\) [\w(*[]))|;$)/,
  },
];

/** Whether `line` probably defines `name`. This heuristic selects the files to parse. */
export function isLikelyDefinition(line: string, name: string): boolean {
  const wordIndex = findWordIndex(line, name);
  const [prefix, suffix] = [
    line.slice(0, wordIndex).trimStart(),
    line.slice(wordIndex + name.length).trimEnd(),
  ];
  return (
    wordIndex >= 0 &&
    DEFINITION_PATTERNS.some((pattern) => pattern.suffix.test(suffix) && pattern.prefix.test(prefix))
  );
}
