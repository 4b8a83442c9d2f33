/** Only output has a price, so a call of 10,000 thinking tokens costs about $1, and a part about $3. */
export const OUTPUT_PRICED_POLICY = {
  skip_reviewers: ["performance", "standards", "contracts", "spec"],
  context_tokens: 0,
  model_prices: { "claude-sonnet-5-6": { input: 0, output: 100, cache_read: 0 } },
};
export const UNIFORM_USAGE = { thinkingTokens: { min: 10_000, max: 10_000 }, toolTurns: { min: 0, max: 0 } };

const buildSource = (name) => `export const ${name}Defect = 1;\n${`// ${"text ".repeat(30)}\n`.repeat(600)}`;
export const THREE_PART_FILES = {
  "a/cart.test.ts": buildSource("test"),
  "b/cart.ts": buildSource("cart"),
  "c/auth.ts": buildSource("auth"),
};
export const PART_DEFECTS = ["test", "cart", "auth"].map((name) => ({
  snippet: `${name}Defect`,
  title: `Defect in ${name}`,
  category: "logic_error",
}));

export const listPostedDefects = (pull) =>
  pull.threads.map(({ comments }) => /Defect in (\w+)/.exec(comments[0].body)[1]);
