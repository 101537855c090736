import { existsSync, mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import { InputError } from "../errors.ts";
import { replaceText } from "../workspace/atomic.ts";
import { readText } from "../workspace/files.ts";
import { prepareWorkspace, type Workspace } from "../workspace/workspace.ts";
import { readPolicyPack } from "./files.ts";
import { PACK_FILE, packPaths, packsFolder } from "./folder.ts";
import { parsePack } from "./pack-format.ts";

function pathOf(workspace: Workspace, file: string): string {
  if (!PACK_FILE.test(file) || !/^[^\\/\0]+$/.test(file))
    throw new InputError(`"${file}" cannot name a pack. Use a name such as refunds.yaml`);
  return join(packsFolder(workspace), file);
}

/** The workspace's pack files as they are, even with faults in them. */
export function packFiles(workspace: Workspace): { file: string; text: string }[] {
  return packPaths(workspace).map((path) => ({ file: basename(path), text: readText(path) }));
}

/** The workspace's packs before and after one file is given this text. A file with a fault decides nothing yet. */
export function packEdit(
  workspace: Workspace,
  file: string,
  text: string,
): Record<"before" | "after", string[]> {
  const path = pathOf(workspace, file);
  const others = packPaths(workspace)
    .filter((other) => other !== path)
    .map((other) => readPolicyPack(other).text);
  const after = [...others, parsePack(text, file).text];
  try {
    return { before: [...others, readPolicyPack(path).text], after };
  } catch {
    return { before: others, after };
  }
}

/** `was` is the text that the edit started from, which is empty for a new file. */
export function savePack(
  workspace: Workspace,
  { file, text, was }: Record<"file" | "text" | "was", string>,
): void {
  const path = pathOf(prepareWorkspace(workspace), file);
  parsePack(text, file);
  mkdirSync(packsFolder(workspace), { recursive: true });
  replaceText(path, { text, was, now: existsSync(path) ? readText(path) : "" });
}
