import type { CommitContent } from "#/lib/adapters/github/commits.ts";

export const SOURCE_PATH = "tribunal-smoke/average.js";
export const DEFECT_LINE = 4;

const CORRECT_CONDITION = "index < values.length";
const DEFECTIVE_CONDITION = "index <= values.length";

/** The question states the fix, because a fix command in a thread without a finding applies to its first comment. */
export const DEFECT_QUESTION = `Should \`${DEFECTIVE_CONDITION}\` be \`${CORRECT_CONDITION}\`, so that the loop stays in bounds?`;

function buildSource(loopCondition: string): string {
  return `export function computeAverage(values) {
  if (values.length === 0) return 0;
  let sum = 0;
  for (let index = 0; ${loopCondition}; index++) sum += values[index];
  return sum / values.length;
}
`;
}

function buildCommit(message: string, path: string, text: string): CommitContent {
  return { message, files: [{ path, mode: "100644", content: Buffer.from(text) }] };
}

export const CORRECT_COMMIT = buildCommit("Compute the average", SOURCE_PATH, buildSource(CORRECT_CONDITION));
export const DEFECTIVE_COMMIT = buildCommit(
  "Change the loop bound",
  SOURCE_PATH,
  buildSource(DEFECTIVE_CONDITION),
);
export const APP_COMMIT = buildCommit(
  "Export computeAverage",
  "tribunal-smoke/index.js",
  'export { computeAverage } from "./average.js";\n',
);
