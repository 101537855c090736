import { compareFiles } from "../../core/compare/compare-files.ts";
import { packPaths } from "../../core/policy/folder.ts";
import type { PackSpec } from "../../core/policy/pack-format.ts";
import type { Crew } from "../../core/threads/crew.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { nearbyWorkspace, type SideOptions, sideInputs } from "../options.ts";
import { printCompared, tallied } from "./print-compared.ts";
import { semanticsFor } from "./semantics.ts";

export async function compareUnsaved(
  crew: Crew,
  baseline: string,
  candidate: string,
  options: SideOptions,
): Promise<void> {
  const workspace = nearbyWorkspace(options);
  const { spec } = semanticsFor(options.tools, workspace);
  const packs = await packSpecs(workspace, options.pack);
  const compared = await compareFiles(
    crew,
    sideInputs(baseline, candidate, options),
    { ...spec, packs },
    options.pair,
  );
  return printCompared(tallied(compared, packs.length > 0), options);
}

/** What reads a pack is loaded only where there is one. */
export async function packSpecs(workspace: Workspace | undefined, named: string[] = []): Promise<PackSpec[]> {
  if (named.length + packPaths(workspace).length === 0) return [];
  const { workspacePacks } = await import("../../core/policy/files.ts");
  const { parsePacks } = await import("../../core/policy/pack-format.ts");
  return parsePacks(workspacePacks(workspace, named)).map(({ spec }) => spec);
}
