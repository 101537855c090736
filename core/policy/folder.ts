import { join } from "node:path";
import { filesIn } from "../workspace/files.ts";
import { SHARED, type Workspace } from "../workspace/workspace.ts";

export function packsFolder({ dir }: Workspace): string {
  return join(dir, SHARED.packs);
}

export const PACK_FILE = /^[^.].*\.(ya?ml|json)$/i;

/** The paths of a workspace's packs. Only a folder that is truly absent counts as empty. */
export function packPaths(workspace: Workspace | undefined): string[] {
  return workspace ? filesIn(packsFolder(workspace), PACK_FILE) : [];
}
