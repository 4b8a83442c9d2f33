import { useEffect, useState } from "react";

/** Returns `value` after it is unchanged for `delayMs`. Values are compared as JSON, not by identity. */
export function useDebounced<Value>(value: Value, delayMs = 400): Value {
  const json = JSON.stringify(value);
  const [debouncedJson, setDebouncedJson] = useState(json);
  useEffect(() => {
    const timer = setTimeout(() => setDebouncedJson(json), delayMs);
    return () => clearTimeout(timer);
  }, [json, delayMs]);
  return JSON.parse(debouncedJson);
}
