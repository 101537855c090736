import { useState } from "react";

const drafts = new Map<string, unknown>();

/** State that outlives its view, so that a look at something else loses no work. The key must not change. */
export function useDraft<T>(key: string, initial: T): [T, (next: T) => void] {
  const [value, setValue] = useState(drafts.has(key) ? (drafts.get(key) as T) : initial);
  const keep = (next: T): void => {
    drafts.set(key, next);
    setValue(next);
  };
  return [value, keep];
}

/** They belong to the workspace that they were made in. */
export function forgetDrafts(): void {
  drafts.clear();
}
