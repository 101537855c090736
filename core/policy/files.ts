import { join } from "node:path";
import { InputError } from "../errors.ts";
import type { Trust } from "../ledger/trust.ts";
import { readText } from "../workspace/files.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { PACK_FILE, packPaths, packsFolder } from "./folder.ts";
import { type PolicyPack, parsePack } from "./pack-format.ts";

export function readPolicyPack(path: string): PolicyPack {
  return parsePack(readText(path), path);
}

/** The checked texts of a workspace's packs, for a recipe. Files that are named apply as well. */
export function workspacePacks(workspace: Workspace | undefined, named: string[] = []): string[] {
  return [...packPaths(workspace), ...named].map((path) => readPolicyPack(path).text);
}

/** The same, from the trusted ref where there is one, so that a branch can neither edit nor drop a pack. */
export async function trustedPacks(
  workspace: Workspace,
  { anchor }: Pick<Trust, "anchor">,
  named: string[] = [],
): Promise<string[]> {
  if (!anchor) return workspacePacks(workspace, named);
  const folder = packsFolder(workspace);
  const own = (await anchor.list(folder))
    .filter((name) => PACK_FILE.test(name))
    .map((name) => join(folder, name));
  return Promise.all(
    [...own, ...named].map(async (path) => {
      const [text, where] = [await anchor.read(path), `${path} in ${anchor.ref}`];
      if (text === undefined) throw new InputError(`${where}: no such file`);
      return parsePack(text, where).text;
    }),
  );
}
