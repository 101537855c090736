import { type Case, type Pairing, pairingOf, pairRuns } from "../compare/pairing.ts";
import type { SideName } from "../compare/result.ts";
import { type Readiness, ReadinessTally } from "../runs/readiness.ts";
import { titleOf } from "../runs/run.ts";
import type { Scope } from "../runs/scope.ts";
import { compileRules } from "../semantics/rules.ts";
import { parseSemantics } from "../semantics/semantics.ts";
import type { ComparisonRequest } from "../store/comparisons.ts";
import { loadRun } from "../store/runs.ts";
import { loadSide, type OnProgress, type SideRun, sideRuns } from "../store/sides.ts";
import type { Store } from "../store/store.ts";
import { unreviewedTools } from "./compare-sides.ts";
import { readinessOfStored } from "./judge-stored.ts";

export interface UnpairedCase {
  case: string;
  scope?: Scope;
  title?: string;
}

/** What a comparison would have to work with. */
export interface Preview {
  pairing: Pairing;
  /** The first cases that only this side has, for pairing by hand. */
  unpaired: Record<SideName, UnpairedCase[]>;
  /** Of the baseline. */
  readiness: Readiness;
  unreviewedTools: string[];
}

const UNPAIRED_LISTED = 200;

export async function previewComparison(
  store: Store,
  request: ComparisonRequest,
  onProgress?: OnProgress,
): Promise<Preview> {
  const { spec } = parseSemantics(request.tools, "the tool semantics");
  const [baseline, candidate] = [
    loadSide(store, request.baseline.digest),
    loadSide(store, request.candidate.digest),
  ];
  const cases = pairRuns(sideRuns(store, baseline), sideRuns(store, candidate), request.pairs);
  const tally = new ReadinessTally();
  const baselines = cases.map((one) => ({ ...one, candidate: [] }));
  for await (const batch of readinessOfStored(store, baselines, spec, onProgress))
    for (const one of batch) for (const run of one.readiness) tally.add(one.case, run);
  const describe = (one: Case<SideRun>): UnpairedCase => {
    const [first] = [...one.baseline, ...one.candidate];
    return { case: one.case, scope: one.scope, title: first && titleOf(loadRun(store, first.run)) };
  };
  const lacking = (side: SideName): UnpairedCase[] =>
    cases
      .filter((one) => one[side].length === 0)
      .slice(0, UNPAIRED_LISTED)
      .map(describe);
  return {
    pairing: pairingOf(cases),
    unpaired: { baseline: lacking("candidate"), candidate: lacking("baseline") },
    readiness: tally.readiness,
    unreviewedTools: unreviewedTools([baseline, candidate], compileRules(spec)),
  };
}
