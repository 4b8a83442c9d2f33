import type { ImportBinding } from "./module-system.ts";

// Each repetition is bounded or excludes the start of the next match, so that matching takes linear time.
const STATIC_IMPORT_PATTERN =
  /(?:^|[;>])[ \t]*(?:import|export)\b ?(?:type )?((?:[\w$]+, ?)?(?:\{[^{}]*\}|\*(?: as [\w$]+)?)|[\w$]+)\s*from\s*["']([^"'\n]+)["']/gm;
const DYNAMIC_IMPORT_PATTERN =
  /\b(?:const|let|var|import) (\{[^{}]*\}|[\w$]+) ?=\s*\(?(?:await )?(?:require|import)\(\s*["']([^"'\n]+)["']\s*\)\)?(?:\.([\w$]+))?/g;
const COMMONJS_REEXPORT_PATTERN = /(?:module\.exports = |\.\.\.)require\(["']([^"'\n]+)["']\)/g;
const DEFAULT_EXPORT_PATTERN =
  /^export default (?:async |abstract |function\*? |class |new |[\w.]+\(){0,4}(?!(?:async|function|class)\b)([\w$]+)/gm;
const LOCAL_EXPORT_PATTERN = /^export (?:type )?\{([^{}]*)\}(?!\s*from\b)/gm;
const COMMENT_PATTERN = /\/\/.*|\/\*[^*]*\*+\//g;

/** Parses the imports and re-exports of the JavaScript or TypeScript `text`, in ES module and CommonJS syntax. */
export function parseScriptImports(text: string): ImportBinding[] {
  return [
    ...text.matchAll(STATIC_IMPORT_PATTERN).flatMap(([, clause = "", specifier = ""]) => {
      const defaultName = /^[\w$]+/.exec(clause)?.[0];
      const namespaceMatch = /^[^{]*\*(?: as ([\w$]+))?$/.exec(clause);
      return [
        ...(defaultName ? [{ localName: defaultName, specifier, members: ["default"] }] : []),
        ...(namespaceMatch ? [{ localName: namespaceMatch[1] ?? null, specifier, members: [] }] : []),
        ...parseNamedBindings(/\{([^}]*)/.exec(clause)?.[1] ?? "", specifier),
      ];
    }),
    ...text
      .matchAll(DYNAMIC_IMPORT_PATTERN)
      .flatMap(([, bindingText = "", specifier = "", member]) =>
        bindingText.startsWith("{")
          ? parseNamedBindings(bindingText.slice(1, -1), specifier)
          : [{ localName: bindingText, specifier, members: member ? [member] : [] }],
      ),
    ...text
      .matchAll(COMMONJS_REEXPORT_PATTERN)
      .map(([, specifier = ""]) => ({ localName: null, specifier, members: [] })),
    ...text
      .matchAll(DEFAULT_EXPORT_PATTERN)
      .map(([, name = ""]) => ({ localName: "default", specifier: null, members: [name] })),
    ...text
      .matchAll(LOCAL_EXPORT_PATTERN)
      .flatMap(([, nameList = ""]) => parseNamedBindings(nameList, null))
      .filter(({ localName, members }) => localName !== members[0]),
  ];
}

function parseNamedBindings(nameList: string, specifier: string | null): ImportBinding[] {
  return nameList
    .replace(COMMENT_PATTERN, "")
    .split(",")
    .flatMap((nameWithAlias) => {
      const [, name, alias] = /^(?:type )?([\w$]+)(?:(?: as |: ?)([\w$]+))?/.exec(nameWithAlias.trim()) ?? [];
      return name ? [{ localName: alias ?? name, specifier, members: [name] }] : [];
    });
}
