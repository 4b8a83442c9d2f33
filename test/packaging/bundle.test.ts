import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { SERVER_ONLY_DEPENDENCIES } from "#/scripts/action/manifest.mjs";

const projectRoot = join(import.meta.dirname, "../..");
const readProjectFile = (path: string) => readFileSync(join(projectRoot, path), "utf8");

/** Returns the source of `chunk` and of its transitive static imports. */
function readChunkWithImports(chunk: string, visitedChunks = new Set<string>()): string {
  if (visitedChunks.has(chunk)) return "";
  visitedChunks.add(chunk);
  const text = readProjectFile(join("dist", chunk));
  const importMatches = [...text.matchAll(/(?:from|import) "\.\/([\w-]+\.js)";/g)];
  return text + importMatches.map(([, name]) => readChunkWithImports(name, visitedChunks)).join("");
}

test("only the server's chunks load Next, a database or the queue", () => {
  const serverImportPattern =
    /node_modules\/(pg-boss|drizzle-orm|postgres)\/|(import\(|from )"(next|@electric-sql\/pglite)"/;
  const entryFileNames = readdirSync(join(projectRoot, "dist")).filter((name) =>
    /^(?!chunk-).*\.js$/.test(name),
  );
  const serverChunks = entryFileNames
    .filter((name) => serverImportPattern.test(readChunkWithImports(name)))
    .map((name) => name.replace(/-\w+\.js$/, ""));
  expect(serverChunks).toEqual([
    "backup",
    "doctor",
    "embedded",
    "postgres",
    "reset-key",
    "restore",
    "serve",
    "setup-link",
  ]);
});

test("the bundle contains no package that the action does not install", () => {
  const bundleText = readdirSync(join(projectRoot, "dist"))
    .map((name) => readProjectFile(join("dist", name)))
    .join("");
  expect(bundleText).toContain("// node_modules/zod/");
  expect(SERVER_ONLY_DEPENDENCIES.filter((name) => bundleText.includes(`// node_modules/${name}/`))).toEqual(
    [],
  );
});

test("the lockfile contains no registry URLs", () => {
  expect(readProjectFile("package-lock.json")).not.toContain('"resolved"');
});
