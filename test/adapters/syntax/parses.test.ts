import { expect, test, vi } from "vitest";
import { checkSyntax } from "#/lib/adapters/syntax/check-syntax.ts";
import { readTrees } from "#/lib/adapters/syntax/worker/parser.ts";

// Each sample is valid with `§` removed, and invalid if the character after it is removed too.
test.concurrent.each([
  ["run.sh", 'if [ -f a ]; then echo "hi§"; fi'],
  ["App.cs", "class A { int F() { return 1; §} }"],
  ["main.cpp", "template <class T> T f(T a) { return g(a§); }"],
  ["main.c", "int main(void) { return 0; §}"],
  ["site.css", "a { color: red; §}"],
  ["main.go", "package main\nfunc main() { f(1§) }"],
  ["tox.ini", "[tox§]\nenvlist = py3"],
  ["App.java", "class A { int f() { return 1§; } }"],
  ["view.jsx", "const a = <p>{f(1§)}</p>;"],
  ["index.php", "<?php function f() { return [1§]; }"],
  ["build.ps1", "function F { Write-Host 'a' §}"],
  ["app.py", "def f(a)§:\n    return a"],
  ["api/Gemfile", "gem('rails'§)"],
  ["lib.rs", "fn f() -> u8 { g(1§) }"],
  ["view.tsx", "const a = (b: string) => <p>{b§}</p>;"],
  ["SRC/CAST.TS", "const a = <string>f('😀'§);\r\n"],
  ["package.json", '\uFEFF{"a": [1§]}'],
  ["tsconfig.build.json", '{ // A comment\n"a": [1,§], }'],
  ["ci.yml", "a: !Ref b\n---\nc: [1§]"],
])("%s is valid, and invalid with one character removed", async (path, sample) => {
  expect(await checkSyntax(path, sample.replace("§", ""))).toBe("valid");
  expect(await checkSyntax(path, sample.replace(/§./, ""))).toBe("invalid");
});

test.each([
  ["README.md", "(", "unknown"],
  ["ts", "(", "unknown"],
  ["empty.ts", "", "valid"],
  ["empty.yaml", "", "valid"],
  ["package.json", '{"a": 1,}', "invalid"],
  ["twice.yaml", "a: 1\na: 2", "invalid"],
])("%s containing %j is %s", async (path, text, expectedStatus) => {
  expect(await checkSyntax(path, text)).toBe(expectedStatus);
});

test("YAML that is nested too deeply to parse is unknown", async () => {
  expect(await checkSyntax("deep.yaml", "[".repeat(20_000) + "]".repeat(20_000))).toBe("unknown");
});

test("time that a parse spends waiting for a CPU does not count toward its timeout", async () => {
  let clockMs = 0;
  using _dateNowSpy = vi.spyOn(Date, "now").mockImplementation(() => (clockMs += 120_000));
  const errorFlags = await readTrees("typescript", ["f(1);\n".repeat(500)], 60_000, (root) => root.hasError);
  expect(errorFlags).toEqual([false]);
});

test("a parse that times out is aborted, and does not affect the next parse", async () => {
  const hasError = async (text: string, timeoutMs: number) =>
    (await readTrees("typescript", [text], timeoutMs, (root) => root.hasError))[0];
  expect([await hasError("f(() => { g(1);\n".repeat(5_000), -1), await hasError("f(1);", 60_000)]).toEqual([
    undefined,
    false,
  ]);
});
