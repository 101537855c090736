import { isInputError } from "../errors.ts";

/** What a draft that a person is still typing comes to. A fault in it is an answer, and no failed request. */
export function readDraft<T extends object>(read: () => T): Partial<T> & { problem?: string } {
  try {
    return read();
  } catch (error) {
    if (!isInputError(error)) throw error;
    return { problem: error.message } as Partial<T> & { problem: string };
  }
}
