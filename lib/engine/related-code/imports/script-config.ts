import { posix } from "node:path";
import * as z from "zod";
import { type FileTree, readManifests } from "./module-system.ts";

const STRING_OR_COMMENT_PATTERN = /("(?:[^"\\\n]|\\.)*"?)|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g;
const MAX_CONFIG_DEPTH = 4;
const MAX_INHERITED_CONFIG_COUNT = 4;

const optionalStringSchema = z.string().optional().catch(undefined);
const optionalRecordSchema = z.record(z.string(), z.unknown()).optional().catch(undefined);

const packageSchema = z.object({
  name: optionalStringSchema,
  source: optionalStringSchema,
  module: optionalStringSchema,
  main: optionalStringSchema,
  types: optionalStringSchema,
  exports: z.unknown().optional(),
  imports: optionalRecordSchema,
  dependencies: optionalRecordSchema,
  devDependencies: optionalRecordSchema,
  peerDependencies: optionalRecordSchema,
});

const tsconfigSchema = z.object({
  extends: z.union([z.string(), z.array(z.string())]).catch([]),
  references: z.array(z.object({ path: z.string() })).catch([]),
  compilerOptions: z.object({ baseUrl: optionalStringSchema, paths: optionalRecordSchema }).catch({}),
});

export type PackageManifest = z.infer<typeof packageSchema> & { directory: string };

/** `paths` is relative to `baseUrl`, or else to `pathsDirectory`. Both directories are relative to the root. */
export type PathMapping = { baseUrl?: string; paths?: Record<string, unknown>; pathsDirectory?: string };

export async function loadPackageManifests(tree: FileTree): Promise<PackageManifest[]> {
  return (await readManifests(tree, "package.json")).flatMap(({ directory, text }) => {
    const { data: manifest } = packageSchema.safeParse(parseJsonWithComments(text));
    return manifest ? [{ ...manifest, directory }] : [];
  });
}

/**
 * Loads the path mapping of `configPath`. Follows `extends`, and `references` to files in the same directory, where
 * Vite's templates put their aliases.
 */
export async function loadPathMapping(tree: FileTree, configPath: string, depth = 0): Promise<PathMapping> {
  const { data: config } = tsconfigSchema.safeParse(parseJsonWithComments(await tree.readText(configPath)));
  if (!config || depth > MAX_CONFIG_DEPTH) return {};
  const directory = posix.dirname(configPath);
  const references = config.references.map(({ path }) => path).filter((path) => /^\.\/[^/]+$/.test(path));
  const inheritedMappings = await Promise.all(
    [...references, config.extends]
      .flat()
      .map((path) => posix.join(directory, path.endsWith(".json") ? path : `${path}.json`))
      .filter(tree.hasFile)
      .slice(-MAX_INHERITED_CONFIG_COUNT)
      .map((path) => loadPathMapping(tree, path, depth + 1)),
  );
  const { baseUrl, paths } = config.compilerOptions;
  return Object.assign(
    {},
    ...inheritedMappings,
    baseUrl !== undefined && { baseUrl: posix.join(directory, baseUrl) },
    paths && { paths, pathsDirectory: directory },
  );
}

/** Returns the targets of `specifier` in a map such as `paths` or `exports`, most specific key first. */
export function expandSpecifier(specifier: string, targetsByPattern: Record<string, unknown> = {}): string[] {
  return Object.entries(targetsByPattern)
    .toSorted(([a], [b]) => Number(a.includes("*")) - Number(b.includes("*")) || b.length - a.length)
    .flatMap(([pattern, targets]) => {
      const [prefix = "", suffix] = pattern.split("*");
      if (suffix === undefined) return pattern === specifier ? listTargets(targets) : [];
      if (!specifier.startsWith(prefix) || !specifier.endsWith(suffix)) return [];
      const wildcardText = specifier.slice(prefix.length, specifier.length - suffix.length);
      return listTargets(targets).map((target) => target.replace("*", () => wildcardText));
    });
}

/** Returns the paths in `target`, a value of `exports`, under all conditions, without those of other subpaths. */
export function listTargets(target: unknown, depth = 0): string[] {
  if (typeof target === "string") return [target];
  if (typeof target !== "object" || target === null || depth > MAX_CONFIG_DEPTH) return [];
  return Object.entries(target).flatMap(([key, value]) =>
    key.startsWith("./") ? [] : listTargets(value, depth + 1),
  );
}

/** Returns undefined if `text` is invalid, because a malformed manifest must not prevent a review. */
function parseJsonWithComments(text: string): unknown {
  try {
    return JSON.parse(
      text
        .trim()
        .replace(STRING_OR_COMMENT_PATTERN, "$1")
        .replace(/,(?=\s*[}\]])/g, ""),
    );
  } catch {
    return undefined;
  }
}
