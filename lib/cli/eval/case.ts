import { basename, isAbsolute } from "node:path";
import * as z from "zod";

export type FileTextsByPath = Record<string, string>;

/**
 * A change and the defects that a review should report. A case without defects is clean. `before` and `after`, which
 * are keys of the public JSON output, hold the files of the base and of the head.
 */
export type EvalCase = { name: string; defects: string[] } & (
  | { kind: "local"; title: string; description: string; before: FileTextsByPath; after: FileTextsByPath }
  | { kind: "pull"; url: string }
  | { kind: "commits"; repo: string; base: string; head: string }
);

const nonEmptyStringSchema = z.string().trim().min(1);

const relativePathSchema = z
  .string()
  .refine(
    (name) =>
      !/[\\"\p{Cc}]/u.test(name) && name.split("/").every((segment) => !/^(?:\.{0,2}|\.git)$/i.test(segment)),
    "must be a path relative to the repository root, such as src/cart.ts",
  );

const editSchema = z.strictObject({ old: z.string().min(1), new: z.string() });

const changeSchema = z.union(
  [z.string(), z.array(editSchema).min(1), z.strictObject({ delete: z.literal(true) })],
  {
    error: "must be the file's new text, a list of { old, new } edits, or { delete: true }",
  },
);

/** `expect` has no default, so that omitting it cannot mark a case as clean. */
export const localCaseSchema = z
  .strictObject({
    title: nonEmptyStringSchema,
    description: z.string().default(""),
    files: z.record(relativePathSchema, z.string()).default({}),
    changes: z.record(relativePathSchema, changeSchema),
    expect: z.array(nonEmptyStringSchema, {
      error: "must list the defects to find, or be [] for a clean change",
    }),
  })
  .transform(({ title, description, files, changes, expect }, context) => {
    const newTextsByPath = new Map(Object.entries(files));
    const addChangeIssue = (message: string, ...issuePath: (string | number)[]): void =>
      context.addIssue({ code: "custom", message, path: ["changes", ...issuePath] });
    for (const [filePath, fileChange] of Object.entries(changes)) {
      if (typeof fileChange === "string") newTextsByPath.set(filePath, fileChange);
      else if (!newTextsByPath.has(filePath)) addChangeIssue("must be a key of files", filePath);
      else if ("delete" in fileChange) newTextsByPath.delete(filePath);
      else {
        for (const [index, { old: oldText, new: replacement }] of fileChange.entries()) {
          const segments = (newTextsByPath.get(filePath) ?? "").split(oldText);
          if (segments.length === 2) newTextsByPath.set(filePath, segments.join(replacement));
          else
            addChangeIssue(
              `must occur once in the file, and occurs ${segments.length - 1} times`,
              filePath,
              index,
              "old",
            );
        }
      }
    }
    if (
      context.issues.length === 0 &&
      Object.keys(changes).every((filePath) => newTextsByPath.get(filePath) === files[filePath])
    )
      addChangeIssue("must modify at least one file");
    return {
      kind: "local" as const,
      title,
      description,
      before: files,
      after: Object.fromEntries(newTextsByPath),
      defects: expect,
    };
  });

/** The golden comments of Martian's code review benchmark. They name a pull request, and no file or line. */
export const martianCasesSchema = z
  .array(
    z.object({
      url: z.url({ protocol: /^https?$/ }),
      comments: z.array(z.object({ comment: nonEmptyStringSchema })),
    }),
  )
  .min(1)
  .transform((benchmarkEntries) =>
    benchmarkEntries.map(
      ({ url, comments }): EvalCase => ({
        kind: "pull",
        name: new URL(url).pathname.slice(1).replace("/pull/", "#"),
        url,
        defects: comments.map(({ comment }) => comment),
      }),
    ),
  );

const commitShaSchema = z.string().regex(/^[0-9a-f]{40}$/, "must be a full commit SHA of 40 characters");

const locatedDefectSchema = z.object({
  description: nonEmptyStringSchema,
  path: z.string().optional(),
  start: z.int().positive().optional(),
  end: z.int().positive().optional(),
});

/** Other keys, such as the commit that fixed the defects, are ignored. */
export const commitCaseSchema = z
  .object({
    repo: nonEmptyStringSchema.refine(
      (repo) => isLocalRepository(repo) || /^[\w-]+\/(?!\.\.?$)[\w.-]+$/.test(repo),
      "must be owner/name on GitHub, or a directory that starts with ./, ../ or /",
    ),
    base: commitShaSchema,
    head: commitShaSchema,
    defects: z.array(locatedDefectSchema, {
      error: "must list the defects to find, or be [] for a clean change",
    }),
  })
  .transform(({ repo, base, head, defects }) => ({
    kind: "commits" as const,
    name: `${isLocalRepository(repo) ? basename(repo) : repo}@${head.slice(0, 7)}`,
    repo,
    base,
    head,
    defects: defects.map(describeDefect),
  }));

export type CommitCase = z.input<typeof commitCaseSchema>;

export function isLocalRepository(repo: string): boolean {
  return isAbsolute(repo) || /^\.\.?(?:[\\/]|$)/.test(repo);
}

function describeDefect({
  description,
  path,
  start,
  end = start,
}: z.infer<typeof locatedDefectSchema>): string {
  return path ? `${path}${start ? `:${start}-${end}` : ""}: ${description}` : description;
}
