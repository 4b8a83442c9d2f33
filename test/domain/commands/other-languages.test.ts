import { expect, test } from "vitest";
import { parseCommands } from "#/lib/domain/commands/parse.ts";

test.each([
  ["@tribunal pauseしてください", "pause"],
  ["@tribunalさん、このPRをpauseしてください。", "pause"],
  ["请@tribunal pause一下", "pause"],
  ["@tribunal 先pause，我还要改", "pause"],
  ["@tribunal pause해주세요", "pause"],
  ["@tribunal поставь на pause", "pause"],
  ["@tribunal \u200Fpause من فضلك", "pause"],
  ["@tribunal\u3000resumeお願いします", "resume"],
  ["@tribunal пожалуйста, resume", "resume"],
  ["@tribunal review。", "review"],
  ["@tribunal もう一度reviewをお願いします", "review"],
  ["@tribunal review proszę", "review"],
  ["@tribunal full reviewしてください", "full review"],
  ["@tribunal 请 help", "help"],
  ["@tribunal fixしてください。", "fix"],
  ["@tribunal pauseé", "question"],
  ["@tribunal pause()は二回呼ばれます", "question"],
  ["@tribunal почему pause вызывается дважды?", "question"],
  ["@tribunal review 这个函数安全吗？", "question"],
  ["@tribunal 不要 resume", "question"],
  ["@tribunal resumeしないで", "question"],
  ["@tribunal resume はまだしないでください", "question"],
  ["@tribunal resume 하지 마세요", "question"],
  ["@tribunal resume пока не надо", "question"],
  ["@tribunal resume मत करो", "question"],
  ["@tribunal fix F-1は直さないで", "question"],
  ["@tribunal fix `F-1` しないで", "question"],
  ["@tribunal dismiss F-1しないでください", "question"],
  ["@tribunal rememberしなくていい", "question"],
  ["@tribunal resume 問題ないです", "resume"],
  ["@tribunal resumeしてください。マージはしないで", "resume"],
  ["@tribunal pause 不要合并", "pause"],
  ["@tribunal dismiss F-1 ここは変更しないで", "dismiss"],
  ["@tribunal remember 不要用浮点数", "remember"],
  ["@tribunal не dismiss F-1 это важно", "question"],
  ["@tribunal fix этот цикл", "question"],
  ["@tribunal remember なぜこのループを残した？", "question"],
])("%j is parsed as %s", (comment, name) => {
  expect(parseCommands(comment, "tribunal")).toMatchObject([{ name }]);
});

test.each([
  ["dismiss F-1、F-2：上流で検証済み", { name: "dismiss", findings: [1, 2], reason: "上流で検証済み" }],
  ["fix F-3をお願いします", { name: "fix", findings: [3] }],
  ["remember：価格は整数です", { name: "remember", lesson: "価格は整数です" }],
])("%j keeps its arguments", (text, expected) => {
  expect(parseCommands(`@tribunal ${text}`, "tribunal")).toEqual([expected]);
});
