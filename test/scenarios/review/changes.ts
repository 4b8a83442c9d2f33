import type { PullHandle } from "#/test/fakes/github/index.ts";
import type { SeededDefect } from "#/test/support/scripted-panel.ts";
import { getBotOutput } from "#/test/support/test-environment.ts";

export const CLEAN_FILES = { "src/price.ts": "export const price = 100;\n" };

export const UNSAFE_FILES = { "src/run.ts": "export const run = (input: string) => execute(input);\n" };

export const UNCHECKED_INPUT_DEFECT: SeededDefect = {
  snippet: "execute(input)",
  title: "Input is executed unchecked",
  category: "security_vulnerability",
  reviewer: "contracts",
};

/** Returns the states of Tribunal's reviews on `pull`, followed by the conclusion or status of its check. */
export function listReviewAndCheckStates(pull: PullHandle) {
  const { states, check } = getBotOutput(pull);
  return [...states, check ? (check.conclusion ?? check.status) : "no check"];
}

export function generateLines(lineCount: number, formatLine: (lineNumber: number) => string) {
  return Array.from({ length: lineCount }, (_, index) => `${formatLine(index + 1)}\n`).join("");
}
