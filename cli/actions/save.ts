import { readFileSync } from "node:fs";
import { reportCase } from "../../core/compare/report.ts";
import { fileError } from "../../core/errors.ts";
import { type Digest, sha256 } from "../../core/json/digest.ts";
import { workspacePacks } from "../../core/policy/files.ts";
import { resultsOf } from "../../core/review/cases.ts";
import { compareSides } from "../../core/review/compare-sides.ts";
import { rulebookOf } from "../../core/review/rulebook-of.ts";
import { Briefs } from "../../core/store/briefs.ts";
import { type ComparisonRequest, pinComparison } from "../../core/store/comparisons.ts";
import { discardUnused } from "../../core/store/prune.ts";
import { importSide, problemsOf } from "../../core/store/sides.ts";
import { Store } from "../../core/store/store.ts";
import type { Crew } from "../../core/threads/crew.ts";
import { adoptSemantics } from "../../core/workspace/tools.ts";
import { nearbyWorkspace, type SideOptions, sideInputs, workspaceToFill } from "../options.ts";
import type { CompareOptions } from "./compare.ts";
import { printCompared } from "./print-compared.ts";
import { type ReportOptions, writeReport } from "./report.ts";
import { semanticsFor } from "./semantics.ts";

/** Compares in the workspace's store or, for a report that is not to be saved, in a scratch one. */
export async function compareInStore(
  crew: Crew,
  baseline: string,
  candidate: string,
  options: CompareOptions,
): Promise<void> {
  const workspace = options.save ? workspaceToFill(options) : undefined;
  const tools = semanticsFor(options.tools, workspace ?? nearbyWorkspace(options)).text;
  const packs = workspacePacks(workspace ?? nearbyWorkspace(options), options.pack);
  using store = new Store(workspace, crew);
  using _cleanUp = discardUnused(store);
  const { id } = await compareSides(
    store,
    await importSides(store, baseline, candidate, options, { tools, packs }),
    new Date(),
  );
  if (workspace) adoptSemantics(workspace, tools);
  await printStored(store, id, options);
}

export async function printStored(store: Store, id: string, options: ReportOptions): Promise<void> {
  if (options.format || options.out) return writeReport(store, id, options);
  using comparison = pinComparison(store, id);
  const { counts, noise, packs } = comparison.summary;
  const problems = problemsOf(store, comparison.summary);
  const cases = resultsOf(store, comparison).map(reportCase);
  await printCompared(
    { id: store.workspace ? id : undefined, counts, noise, cases, problems, hasPacks: !!packs },
    options,
  );
}

export async function importSides(
  store: Store,
  baseline: string,
  candidate: string,
  options: SideOptions,
  rules: Pick<ComparisonRequest, "tools" | "packs">,
): Promise<ComparisonRequest> {
  const inputs = sideInputs(baseline, candidate, options);
  store.briefs = new Briefs(JSON.stringify(rulebookOf(rules)));
  return {
    ...rules,
    candidateFiles: options.candidateFile?.map(fileDigest) ?? [],
    pairs: options.pair ?? [],
    baseline: await importSide(store, inputs.baseline),
    candidate: await importSide(store, inputs.candidate),
  };
}

export function fileDigest(path: string): Digest {
  try {
    return sha256(readFileSync(path));
  } catch (error) {
    throw fileError(path, error);
  }
}
