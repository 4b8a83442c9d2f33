import { expect, test } from "vitest";
import { parseEnvFile } from "#/lib/server/config/env-file.ts";

test.for([
  "\uFEFFA=1\r\nB=2\r\n",
  "A=1\rB=2",
  "A=1\n   \nB=2\n",
  "  # A comment\n  A=1\n\tB=2\n",
  'export A = 1\nB="2" # A comment\n',
])("parseEnvFile reads every variable in %j", (text) => {
  expect(parseEnvFile(text)).toEqual({ A: "1", B: "2" });
});

test("a UTF-16 file, as PowerShell writes it, is rejected", () => {
  expect(() => parseEnvFile(Buffer.from("A=1\n", "utf16le").toString())).toThrow("save it as UTF-8");
});
