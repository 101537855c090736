import { compareFiles } from "../../core/compare/compare-files.ts";
import type { ReportedCase } from "../../core/compare/report.ts";
import { countsOf, overallVerdict } from "../../core/compare/result.ts";
import { calibrate } from "../../core/noise/calibrate.ts";
import { packPaths } from "../../core/policy/folder.ts";
import type { PackSpec } from "../../core/policy/pack-format.ts";
import type { Crew } from "../../core/threads/crew.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { nearbyWorkspace, type SideOptions, sideInputs } from "../options.ts";
import { EXIT, warnOfProblems, write } from "../output.ts";
import { comparisonLines } from "../text/comparison.ts";
import { semanticsFor } from "./semantics.ts";

export interface Compared {
  /** Where it was saved. */
  id?: string;
  cases: ReportedCase[];
  problems: string[];
  hasPacks?: boolean;
}

const CASES_PER_WRITE = 500;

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
  return printCompared({ ...compared, hasPacks: packs.length > 0 }, options);
}

/** What reads a pack is loaded only where there is one. */
export async function packSpecs(workspace: Workspace | undefined, named: string[] = []): Promise<PackSpec[]> {
  if (named.length + packPaths(workspace).length === 0) return [];
  const { workspacePacks } = await import("../../core/policy/files.ts");
  const { parsePacks } = await import("../../core/policy/pack-format.ts");
  return parsePacks(workspacePacks(workspace, named)).map(({ spec }) => spec);
}

/** Prints a comparison, and exits with its verdict. */
export async function printCompared(
  { id, cases, problems, hasPacks }: Compared,
  { json }: { json?: boolean },
): Promise<void> {
  const counts = countsOf(cases);
  const verdict = overallVerdict(counts);
  const noise = calibrate(cases.flatMap((one) => one.noise ?? []));
  process.exitCode = EXIT[verdict];
  warnOfProblems(problems);
  if (!json) return write(`${comparisonLines(counts, cases, id, noise, hasPacks).join("\n")}\n`);

  await write(`${JSON.stringify({ verdict, counts, id, noise, problems }).slice(0, -1)},"cases":[`);
  for (let at = 0; at < cases.length; at += CASES_PER_WRITE) {
    const texts = cases.slice(at, at + CASES_PER_WRITE).map((one) => one.json);
    await write((at > 0 ? ",\n" : "\n") + texts.join(",\n"));
  }
  await write("]}\n");
}
