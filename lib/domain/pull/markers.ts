import type { PullComment, PullSnapshot, ReviewThread } from "./snapshot.ts";

export const SUMMARY_KEY = "summary";

const MARKER_PATTERN = /^<!-- tribunal:v1 (\S+) -->/;

/**
 * Omits `nonce` if `key` is `SUMMARY_KEY`, so that a pull request keeps one summary even if the database is replaced.
 */
function buildMarkerId(nonce: string, key: string): string {
  return key === SUMMARY_KEY ? key : `${nonce.slice(0, 8)}/${key}`;
}

export function addMarker(nonce: string, key: string, body: string): string {
  return `<!-- tribunal:v1 ${buildMarkerId(nonce, key)} -->\n${body}`;
}

export function stripMarker(body: string): string {
  return body.replace(MARKER_PATTERN, "").trim();
}

/**
 * Whether `comment` starts with the marker for `key`. The App must be its author, because users and the model can also
 * write a marker.
 */
export function hasMarker(comment: PullComment | undefined, nonce: string, key: string): boolean {
  return (
    comment?.isAuthoredByApp === true && MARKER_PATTERN.exec(comment.body)?.[1] === buildMarkerId(nonce, key)
  );
}

/**
 * Parses the marker at the start of `body`. Returns null for the summary's marker, or if `isAuthoredByApp` is false.
 */
export function parseMarker({
  isAuthoredByApp,
  body,
}: PullComment): { noncePrefix: string; key: string } | null {
  const [, noncePrefix, key] = /^([0-9a-f]{8})\/(.+)$/.exec(MARKER_PATTERN.exec(body)?.[1] ?? "") ?? [];
  return isAuthoredByApp && noncePrefix && key ? { noncePrefix, key } : null;
}

export function buildFindingKey(findingNumber: number): string {
  return `finding:${findingNumber}`;
}

export function findFindingThread(
  { threads }: PullSnapshot,
  nonce: string,
  findingNumber: number,
): ReviewThread | undefined {
  return threads.find(({ comments }) => hasMarker(comments[0], nonce, buildFindingKey(findingNumber)));
}
