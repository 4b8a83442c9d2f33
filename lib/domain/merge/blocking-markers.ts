/** Markers that block a merge if they match a whole segment of a label or title. */
const EXPLICIT_MARKER_PATTERN = String.raw`wip|dnm|work[\s_-]*in[\s_-]*progress|(?:do[\s_-]*not|don['’]?t|no)[\s_-]*merge(?:[\s_-]+yet)?`;
/**
 * Markers that can also be feature names, as in `fix(draft): ...` or `area/hold`, so they match only as a status
 * label or title tag.
 */
const STATUS_MARKER_PATTERN = String.raw`draft|(?:on[\s_-]*)?hold|blocked`;
const NON_WORD_PATTERN = String.raw`[^\p{L}\p{N}]*`;

const EXPLICIT_SEGMENT_PATTERN = new RegExp(
  `^${NON_WORD_PATTERN}(?:${EXPLICIT_MARKER_PATTERN})${NON_WORD_PATTERN}$`,
  "iu",
);
const STATUS_LABEL_PATTERN = new RegExp(
  `^${NON_WORD_PATTERN}(?:(?:status|state)${NON_WORD_PATTERN})?(?:${STATUS_MARKER_PATTERN})${NON_WORD_PATTERN}$`,
  "iu",
);
const SEGMENT_SEPARATOR_PATTERN = /[/:|,!()[\]{}【】]|\s[-–—]+\s/;

const TITLE_PATTERNS = [
  new RegExp(String.raw`(?:[[【]|(?<!\w)\()\s*(?:${STATUS_MARKER_PATTERN})\s*[\])】]`, "iu"),
  new RegExp(String.raw`^${NON_WORD_PATTERN}(?:${STATUS_MARKER_PATTERN})\s*(?::|[-–—]\s)`, "iu"),
  new RegExp(String.raw`(?:^${NON_WORD_PATTERN}|[:\]]\s*)(?:wip|dnm)(?![\p{Script=Latin}\p{N}_]|\.\w)`, "iu"),
  /\bDO(?: NOT|N['’]?T) MERGE\b|\sWIP\W*$|^\s*🚧/u,
];

/**
 * Whether `label`, or a segment of it as in `do-not-merge/hold`, is a built-in blocking marker or is in
 * `blockingLabels`.
 */
export function isBlockingLabel(label: string, blockingLabels: string[]): boolean {
  const segments = [label, ...label.split(SEGMENT_SEPARATOR_PATTERN)];
  const blockingNames = blockingLabels.map(normalizeLabel);
  return (
    STATUS_LABEL_PATTERN.test(label) ||
    segments.some(
      (segment) => EXPLICIT_SEGMENT_PATTERN.test(segment) || blockingNames.includes(normalizeLabel(segment)),
    )
  );
}

/** Whether `title` marks the pull request as unfinished. A marker inside a sentence does not match. */
export function isBlockingTitle(title: string): boolean {
  const normalizedTitle = title.normalize("NFKC");
  return (
    normalizedTitle
      .split(SEGMENT_SEPARATOR_PATTERN)
      .some((segment) => EXPLICIT_SEGMENT_PATTERN.test(segment)) ||
    TITLE_PATTERNS.some((pattern) => pattern.test(normalizedTitle))
  );
}

function normalizeLabel(label: string): string {
  return label
    .toLowerCase()
    .replace(/[\s_-]+/g, " ")
    .trim();
}
