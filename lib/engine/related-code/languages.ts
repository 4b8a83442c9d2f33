import { posix } from "node:path";
import { findGrammar } from "#/lib/adapters/syntax/grammars.ts";
import { memoizeByPath } from "./memoize.ts";

const SCRIPT_PATH_PATTERN = /\.(?:[cm]?[jt]sx?|vue|svelte|astro)$/;
const PROSE_PATH_PATTERN = /\.(?:mdx?|rst|txt|adoc)$/;
const SCHEMA_PATH_PATTERN = /\.(?:prisma|proto|graphql|gql|sql|thrift)$/;
const CONFIGURATION_PATH_PATTERN =
  /\.(?:ya?ml|toml|ini|properties|conf|tf)$|(?:^|\/)(?:\.env[^/]*|Dockerfile)$/;

/** Extensions without a grammar whose code calls, or is called by, another language's code directly. */
const INTEROPERABLE_LANGUAGE_BY_EXTENSION = new Map(
  Object.entries({
    java: ".kt .kts .scala .groovy",
    cpp: ".m .mm .cu .cuh .inc .ipp",
    ruby: ".erb .haml .slim",
    "c-sharp": ".razor .cshtml",
  }).flatMap(([language, extensions]) => extensions.split(" ").map((extension) => [extension, language])),
);

const classifyPath = memoizeByPath((path) => {
  const language = SCRIPT_PATH_PATTERN.test(path) ? "script" : findGrammar(path);
  const extension = posix.extname(path);
  return { language, family: language ?? INTEROPERABLE_LANGUAGE_BY_EXTENSION.get(extension) ?? extension };
});

export function detectLanguage(path: string): string | undefined {
  return classifyPath(path).language;
}

/** Whether a name in the file at `pathA` can refer to a definition in the file at `pathB`. */
export function isSameLanguage(pathA: string, pathB: string): boolean {
  return getLanguageFamily(pathA) === getLanguageFamily(pathB);
}

/** Whether a method can name a member of its own type without `this` or `self`. */
export function hasImplicitReceiver(path: string): boolean {
  return ["java", "c-sharp", "cpp", "ruby", ".swift", ".dart"].includes(getLanguageFamily(path));
}

/** Whether `path` is a schema, which code in other languages is generated from or must match. */
export function isSchema(path: string): boolean {
  return SCHEMA_PATH_PATTERN.test(path);
}

export function isProse(path: string): boolean {
  return PROSE_PATH_PATTERN.test(path);
}

export function isConfiguration(path: string): boolean {
  return CONFIGURATION_PATH_PATTERN.test(path);
}

function getLanguageFamily(path: string): string {
  return classifyPath(path).family;
}
