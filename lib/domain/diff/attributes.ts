import { createWildcardMatcher } from "./wildcards.ts";

/** Returns true if attribute `name` is set for `path`, false if it is unset, and undefined if it is unspecified. */
export type AttributeLookup = (path: string, name: string) => boolean | undefined;

type AttributeRule = {
  matchesPath(path: string): boolean;
  statesByAttribute: Map<string, boolean | undefined>;
};

const ATTRIBUTE_LINE_PATTERN = /^\s*(?:"((?:[^"\\]|\\.)+)"|([^\s#!]\S*))\s+(.+)/;

/** Parses the `.gitattributes` texts in `textsByPath`, keyed by path. Git before 2.40 reads them only from a checkout. */
export function parseAttributes(textsByPath: Map<string, string>): AttributeLookup {
  const rules = [...textsByPath]
    .sort(([a], [b]) => a.length - b.length)
    .flatMap(([path, text]) => {
      const directory = path.slice(0, path.lastIndexOf("/") + 1);
      return text.split("\n").flatMap((line) => parseRule(directory, line));
    });
  return (path, name) =>
    rules
      .findLast((rule) => rule.statesByAttribute.has(name) && rule.matchesPath(path))
      ?.statesByAttribute.get(name);
}

function parseRule(directory: string, line: string): AttributeRule[] {
  const [, quotedPattern, unquotedPattern, attributes] = ATTRIBUTE_LINE_PATTERN.exec(line) ?? [];
  const pattern = quotedPattern ?? unquotedPattern;
  if (!pattern || !attributes || pattern.startsWith("[attr]") || pattern.endsWith("/")) return [];

  const anchoredPattern = pattern.includes("/") ? pattern.replace(/^\//, "") : `**/${pattern}`;
  const isMatch = createWildcardMatcher(anchoredPattern);
  return [
    {
      matchesPath: (path) => path.startsWith(directory) && isMatch(path.slice(directory.length)),
      statesByAttribute: new Map(attributes.trim().split(/\s+/).map(parseState)),
    },
  ];
}

function parseState(token: string): [string, boolean | undefined] {
  if (token.startsWith("!")) return [token.slice(1), undefined];
  if (token.startsWith("-")) return [token.slice(1), false];
  const [name = "", value] = token.split("=");
  return [name, value !== "false"];
}
