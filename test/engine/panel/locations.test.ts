import { describe, expect, test } from "vitest";
import { SQL_INJECTION_DEFECT } from "#/test/scenarios/sign-in-change.ts";
import { getLastUserMessage, runTestPanel } from "./harness.ts";

describe("locations", () => {
  const buildLocation = (start: number, end = start) => ({
    path: "src/user.service.ts",
    side: "head",
    start,
    end,
  });

  test.each([
    ["the quoted text corrects a wrong line number", { start_line: 9, end_line: 10 }, buildLocation(2, 3)],
    ["a range is clamped to the end of the file", { end_line: 99 }, buildLocation(2, 4)],
    ["a path is normalized", { path: "./src/user.service.ts" }, buildLocation(2)],
    ["a finding can apply to a whole file", { start_line: 0, end_line: 0, line_text: "" }, buildLocation(0)],
  ])("%s", async (_, finding, location) => {
    const { keptFindings, model } = await runTestPanel({ defects: [{ ...SQL_INJECTION_DEFECT, finding }] });

    expect(keptFindings).toMatchObject([{ location }]);
    expect(model.listRoleCalls("contracts")).toHaveLength(1);
  });

  test("a response with an unverifiable line is retried, and then the finding is judged without a line", async () => {
    const { keptFindings, model } = await runTestPanel({
      defects: [{ ...SQL_INJECTION_DEFECT, finding: { line_text: "eval(query)" } }],
    });

    expect(getLastUserMessage(model.listRoleCalls("contracts")[2])).toEqual([
      expect.stringContaining("line_text does not match"),
    ]);
    expect(keptFindings).toMatchObject([{ location: buildLocation(0) }]);
  });

  test("a line with invisible characters can be quoted as the diff shows it", async () => {
    const { keptFindings } = await runTestPanel({
      headFiles: { "role.ts": '\uFEFFconst role = "user\u202E";\r\nexport { role };\n' },
      defects: [{ snippet: "const role", title: "Hidden text", category: "security_vulnerability" }],
    });

    expect(keptFindings).toMatchObject([{ location: { start: 1 }, ruling: { verified: true } }]);
  });

  test("a removed line of a renamed file is located under the new path", async () => {
    const unchangedLines = "one();\ntwo();\nthree();\nfour();\nfive();\n";
    const { keptFindings } = await runTestPanel({
      baseFiles: { "old.ts": `guard();\n${unchangedLines}` },
      headFiles: { "old.ts": null, "new.ts": unchangedLines },
      defects: [
        {
          snippet: "guard()",
          side: "base",
          title: "The guard is gone",
          category: "logic_error",
          finding: { path: "old.ts" },
        },
      ],
    });

    expect(keptFindings).toMatchObject([
      { location: { path: "new.ts", side: "base", start: 1 }, ruling: { verified: true } },
    ]);
  });
});
