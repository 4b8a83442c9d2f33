/** A half-open range of character offsets. The range of a secret never crosses a line break. */
export type OffsetRange = readonly [start: number, end: number];

export type DetectedSecret = {
  /** The secret's type as a noun phrase, such as "a GitHub token". */
  kind: string;
  /** True if the value's format identifies it. Otherwise only its context suggests a secret. */
  isRecognised: boolean;
  range: OffsetRange;
};
