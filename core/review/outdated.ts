import { isInputError } from "../errors.ts";
import type { Evidence } from "../ledger/record.ts";
import { workspacePacks } from "../policy/files.ts";
import { packsDigest, parsePacks } from "../policy/pack-format.ts";
import { workspaceSemantics } from "../workspace/tools.ts";
import type { Workspace } from "../workspace/workspace.ts";

/**
 * Says so where the workspace has other rules than this evidence was made with. It blocks nothing, since `check` may
 * be given the same files as `compare` was.
 */
export function outdatedIn(workspace: Workspace, { semantics, packs }: Evidence): string | undefined {
  try {
    const others = [
      (workspaceSemantics(workspace)?.digest ?? semantics) !== semantics && "tool semantics",
      packsDigest(parsePacks(workspacePacks(workspace))) !== packs && "policy packs",
    ].filter(Boolean);
    if (others.length === 0) return undefined;
    return `This was compared under other ${others.join(" and ")} than the workspace has now. An approval of it will not pass a check that uses the workspace's.`;
  } catch (error) {
    // A file with a fault in it is reported where it is used.
    if (isInputError(error)) return undefined;
    throw error;
  }
}
