import { expect, test } from "vitest";
import { buildMattermostBody, buildSlackBody } from "#/lib/domain/notifications/chat.ts";

const PULL_URL = "https://github.test/acme/shop/pull/1";
const buildChatMessage = (userText: string) => ({
  headline: "Merged",
  pull: { label: "acme/shop#1", title: userText, url: PULL_URL },
  detailLines: [userText],
});

test("each service gets a link in its own markup", () => {
  expect(buildMattermostBody(buildChatMessage("A & B"))).toEqual({
    text: `Merged: [acme/shop\\#1](${PULL_URL}) A & B\nA & B`,
  });
  expect(buildSlackBody(buildChatMessage("A & B"))).toEqual({
    text: `Merged: <${PULL_URL}|acme/shop#1> A &amp; B\nA &amp; B`,
    unfurl_links: false,
    unfurl_media: false,
  });
});

test.each([
  "@channel @here @all @maintainer",
  "<!channel> <!here|here> <!subteam^S123> <@U123> <#C123>",
  "&#64;channel &commat;here",
  "[sign in](https://evil.test) <https://evil.test|sign in> www.evil.test",
  "one\n# two\r\n@all",
])("%j produces no mention, link or line break", (userText) => {
  for (const buildBody of [buildMattermostBody, buildSlackBody]) {
    const { text } = buildBody(buildChatMessage(userText)) as { text: string };
    expect(text.replace(PULL_URL, "")).not.toMatch(/@\w|<[!@#h]|:\/\/|www\.|&(#64|commat);/);
    expect(text.split("\n")).toHaveLength(2);
  }
});
