/**
 * User-written text about a change. The panel receives all of it as untrusted data. Iterations store these keys.
 * `commits` has the commit messages, and `about` is the location of a thread comment, otherwise null.
 */
export type PullMetadata = {
  title: string;
  description: string;
  branch: string | null;
  commits: string[];
  issues: { number: number; title: string; body: string }[];
  discussion: { author: string; about: string | null; body: string }[];
  checks: { name: string; result: string; annotations?: CheckAnnotation[] }[];
};

/** A failure that a check reports for a specific line. */
export type CheckAnnotation = { path: string; line: number; message: string };

/** A user's comment or thread resolution that the panel has not processed. */
export type PullMessage = {
  /** A stable id, so that the message is processed once. */
  key: string;
  author: string;
  fromWriter: boolean; // A stored key: whether `author` is a writer.
  body: string;
  /** The number of the finding whose thread contains the message. If null, Tribunal responds to the message. */
  finding: number | null;
};
