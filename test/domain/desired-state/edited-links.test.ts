import { expect, test } from "vitest";
import { toFindingContent } from "#/lib/domain/desired-state/review-text.ts";
import { renderFindingExplanation } from "#/lib/domain/report/finding-text.ts";

const MODEL_URL = "https://example.com/model";
const WRITER_URL = "https://example.com/writer";
const originalFinding = {
  title: "It throws",
  claim: `See ${MODEL_URL} and #7`,
  evidence: "",
  assumptions: "",
  fix: "",
};

test.each([
  [{ claim: `See ${WRITER_URL}.` }, `See ${WRITER_URL}.`],
  [{ fix: `Follow [the guide](${WRITER_URL}) and #12` }, `Follow [the guide](${WRITER_URL}) and #12`],
  [{ claim: `See ${MODEL_URL}. Also ${WRITER_URL}` }, `Also ${WRITER_URL}`],
  [{ fix: `Read [this](${MODEL_URL}) and #7, @colleague` }, "@\u200Bcolleague"],
  [{ title: "It fails" }, "example.com/model"],
])("the edit %j keeps the writer's links and activates none of the model's", (textEdits, expectedText) => {
  const text = renderFindingExplanation(toFindingContent({ original: originalFinding, textEdits }));
  expect(text).toContain(expectedText);
  expect(text).not.toContain(MODEL_URL);
  expect(text).not.toContain("#7");
});
