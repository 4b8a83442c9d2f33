import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";

const projectRoot = join(import.meta.dirname, "../..");

type LintViolation = { path: string; rule: string };

/** Lints `files` with the project's configuration. */
function lintFiles(files: Record<string, string>): LintViolation[] {
  const cwd = mkdtempSync(join(tmpdir(), "layers-"));
  for (const name of ["biome.json", "tsconfig.json", "package.json", ".gitignore"]) {
    cpSync(join(projectRoot, name), join(cwd, name));
  }
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  }
  const biomePath = join(projectRoot, "node_modules/.bin/biome");
  const { stdout } = spawnSync(
    biomePath,
    ["lint", "--reporter=json", "--max-diagnostics=none", ...Object.keys(files)],
    {
      cwd,
      encoding: "utf8",
    },
  );
  return JSON.parse(stdout).diagnostics.map(({ category, location }) => ({
    path: location.path,
    rule: category.split("/").at(-1),
  }));
}

const listViolatedRules = (files: Record<string, string>) => lintFiles(files).map(({ rule }) => rule);

const buildImportSource = (specifier: string) => `import { a } from "${specifier}";\nexport const b = a;\n`;

const FORBIDDEN_IMPORTS = [
  ["app", "#/db/database.ts"],
  ["components", "#/lib/adapters/github/client.ts"],
  ["lib/server", "#/components/row.ts"],
  ["lib/workflows/sync", "#/lib/server/worker.ts"],
  ["lib/workflows/sync", "#/lib/cli/main.ts"],
  ["lib/engine/budget", "#/lib/workflows/iteration/run.ts"],
  ["lib/engine/panel", "#/db/queries/pulls.ts"],
  ["lib/engine/brief", "#/lib/adapters/github/index.ts"],
  ["lib/engine/agent", "#/lib/adapters/queue/index.ts"],
  ["lib/adapters/git", "#/lib/engine/panel/run.ts"],
  ["db/queries", "#/lib/workflows/sync/load.ts"],
  ["lib/domain/diff", "#/lib/adapters/git/process.ts"],
  ["lib/domain/diff", "#/db/database.ts"],
  ["lib/domain/diff", "../../adapters/git/process"],
  ["lib/domain/diff", "../../../db/schema"],
  ["lib/workflows/sync", "drizzle-orm"],
  ["lib/server/api", "drizzle-orm/pg-core"],
  ["lib/server/api", "#/db/schema/index.ts"],
  ["lib/adapters/github", "drizzle-orm"],
  ["lib/cli", "#/test/support/database.ts"],
];

const ALLOWED_IMPORTS = [
  ["app", "#/lib/server/current.ts"],
  ["lib/workflows/sync", "#/db/queries/pulls.ts"],
  ["lib/engine/panel", "#/lib/adapters/git/snapshot.ts"],
  ["lib/domain/report", "#/lib/domain/findings/finding.ts"],
  ["db/queries", "drizzle-orm"],
  ["lib/adapters/queue", "drizzle-orm"],
  ["test", "#/lib/server/runtime.ts"],
];

describe("imports between layers", () => {
  const getFilePath = (directory: string, specifier: string) =>
    `${directory}/${specifier.replace(/\W/g, "-")}.ts`;
  let violations: LintViolation[];
  const listImportViolations = (directory: string, specifier: string) =>
    violations.filter(({ path }) => path === getFilePath(directory, specifier)).map(({ rule }) => rule);

  // One Biome process lints every case, each in its own file.
  beforeAll(() => {
    violations = lintFiles(
      Object.fromEntries(
        [...FORBIDDEN_IMPORTS, ...ALLOWED_IMPORTS].map(([directory, specifier]) => [
          getFilePath(directory, specifier),
          buildImportSource(specifier),
        ]),
      ),
    );
  });

  test.each(FORBIDDEN_IMPORTS)("%s may not import %s", (directory, specifier) => {
    expect(listImportViolations(directory, specifier)).toEqual(["noRestrictedImports"]);
  });

  test.each(ALLOWED_IMPORTS)("%s may import %s", (directory, specifier) => {
    expect(listImportViolations(directory, specifier)).toEqual([]);
  });
});

test("imports may not form a cycle", () => {
  const files = {
    "lib/domain/diff/x.ts": buildImportSource("#/lib/domain/policy/y.ts"),
    "lib/domain/policy/y.ts": buildImportSource("#/lib/domain/diff/x.ts"),
  };
  expect(listViolatedRules(files)).toContain("noImportCycles");
});

test("only the configuration, the CLI and the file that spawns git read environment variables", () => {
  const envReadingSource = "export const home = process.env.HOME;\n";
  expect(listViolatedRules({ "lib/adapters/git/diff.ts": envReadingSource })).toEqual(["noProcessEnv"]);
  expect(
    listViolatedRules({
      "lib/adapters/git/process.ts": envReadingSource,
      "lib/server/config/a.ts": envReadingSource,
    }),
  ).toEqual([]);
});
