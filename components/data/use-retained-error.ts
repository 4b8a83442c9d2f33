import { useState } from "react";

/** Returns the last `error`, even during a retry. A query without data clears its own error when it refetches. */
export function useRetainedError({
  error,
  isPending,
}: {
  error: Error | null;
  isPending: boolean;
}): Error | null {
  const [retainedError, setRetainedError] = useState(error);
  if (!isPending && error !== retainedError) setRetainedError(error);
  return isPending ? retainedError : error;
}
