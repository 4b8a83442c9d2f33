/** A chat message. `headline` is trusted text. The label, title and `detailLines` are untrusted and are escaped. */
export type ChatMessage = {
  headline: string;
  pull: { label: string; title: string; url: string };
  detailLines: string[];
};

const MAX_FIELD_CHARACTERS = 500;
const ZERO_WIDTH_SPACE = "\u200B";

export function buildMattermostBody({ headline, pull, detailLines }: ChatMessage): object {
  const escapeText = (rawText: string): string =>
    sanitizeChatText(rawText)
      .replace(/[\\`*_[\]()~|#>!]/g, "\\$&")
      .replace(/<|&(?=\w+;)/g, `$&${ZERO_WIDTH_SPACE}`);
  return {
    text: [
      `${headline}: [${escapeText(pull.label)}](${pull.url}) ${escapeText(pull.title)}`,
      ...detailLines.map(escapeText),
    ].join("\n"),
  };
}

export function buildSlackBody({ headline, pull, detailLines }: ChatMessage): object {
  const escapeText = (rawText: string): string =>
    sanitizeChatText(rawText).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  const lines = [
    `${headline}: <${pull.url}|${escapeText(pull.label)}> ${escapeText(pull.title)}`,
    ...detailLines.map(escapeText),
  ];
  return { text: lines.join("\n"), unfurl_links: false, unfurl_media: false };
}

/** Returns `rawText` as one line, with mentions and automatic links disabled. */
function sanitizeChatText(rawText: string): string {
  return [...rawText.replace(/[\s\p{Cc}]+/gu, " ").trim()]
    .slice(0, MAX_FIELD_CHARACTERS)
    .join("")
    .replace(/@|:(?=\/\/)|www(?=\.)/gi, `$&${ZERO_WIDTH_SPACE}`);
}
