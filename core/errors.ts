/** Something that the user can put right. Its message is shown as it is, and a command exits with 2. */
export class InputError extends Error {
  override name = "InputError" as const;
}

export const DAMAGED_STORE =
  "the workspace's store is damaged. Move the files .countersign/private/store.db* aside, then import again or open a pack. The ledger is not in them";

/** What can befall the store at any statement, and is no fault of ours. */
const STORE_CAUSES: Record<string, string> = {
  FULL: "the disk is full. Nothing that was saved is lost: make room, and try again",
  IOERR: "the workspace's store could not be read or written. Check that its disk has room, and try again",
  BUSY: "another process has kept the workspace's store locked. Try again when it has finished",
  READONLY: "the workspace's store is read-only",
  CORRUPT: DAMAGED_STORE,
  NOTADB: DAMAGED_STORE,
};

function isSuppressing(error: unknown): error is SuppressedError {
  return (error as Error | undefined)?.name === "SuppressedError";
}

function storeCause(error: unknown): string | undefined {
  return STORE_CAUSES[
    /^SQLITE_([A-Z]+)/.exec((error as { code?: string } | undefined)?.code ?? "")?.[1] ?? ""
  ];
}

/** By name, because an error that crosses a thread loses its class. */
export function isInputError(error: unknown): error is Error {
  if (isSuppressing(error)) return isInputError(error.suppressed);
  return (error as Error | undefined)?.name === "InputError" || storeCause(error) !== undefined;
}

export function messageOf(error: unknown): string {
  // Where cleaning up failed as well, the first failure is the cause.
  if (isSuppressing(error)) return messageOf(error.suppressed);
  const message = storeCause(error) ?? (error instanceof Error ? error.message : String(error));
  // The parsers of YAML and CEL recurse, and know no limit but the stack.
  return message.replace(/^Maximum call stack size exceeded$/, "it is nested too deeply");
}

const FILE_CAUSES: Record<string, string> = {
  ENOENT: "no such file or folder",
  ENOTDIR: "no such file or folder",
  ENOSPC: "the disk is full",
  EACCES: "permission denied",
  EISDIR: "this is a folder, not a file",
};

/** Names the file in front of the cause. */
export function fileError(file: string, error: unknown): InputError {
  const cause = FILE_CAUSES[(error as { code?: string }).code ?? ""] ?? messageOf(error);
  return new InputError(`${file}: ${cause}`, { cause: error });
}
