import { DAMAGED_STORE, InputError } from "../errors.ts";

/** Parses a column that we wrote as JSON. SQLite does not notice a changed byte in one. */
export function storedJson(text: string): ReturnType<typeof JSON.parse> {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new InputError(DAMAGED_STORE, { cause });
  }
}
