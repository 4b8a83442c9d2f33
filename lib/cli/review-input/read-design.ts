import { readFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { UsageError } from "#/lib/cli/exit.ts";
import type { TextDocument } from "#/lib/engine/brief/brief.ts";
import type { DesignDocuments } from "#/lib/engine/brief/spec.ts";

/** Reads the spec and the adjacent `tasks.md`. `specPath` is the spec file or its directory. */
export async function readDesign(specPath: string, workingDirectory: string): Promise<DesignDocuments> {
  const spec =
    (await readDocument(specPath, workingDirectory)) ??
    (await readDocument(join(specPath, "spec.md"), workingDirectory));
  if (!spec) throw new UsageError(`There is no spec to read at "${specPath}"`);
  if (spec.text === "") throw new UsageError(`The spec "${spec.path}" is empty`);
  return { spec, tasks: await readDocument(join(dirname(spec.path), "tasks.md"), workingDirectory) };
}

async function readDocument(path: string, workingDirectory: string): Promise<TextDocument | null> {
  const text = await readFile(resolve(workingDirectory, path), "utf8").catch(() => null);
  if (text?.includes("\0")) throw new UsageError(`"${path}" is not UTF-8 text; save it as UTF-8`);
  return text === null ? null : { path, text: text.replace(/\r\n?/g, "\n").trimEnd() };
}
