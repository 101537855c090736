import { caseKey, pairRuns } from "../compare/pairing.ts";
import type { Verdict } from "../compare/result.ts";
import { judgeStored } from "../review/judge-stored.ts";
import { rulebookOf } from "../review/rulebook-of.ts";
import { pinComparison } from "../store/comparisons.ts";
import { loadSide, type OnProgress, sideRuns } from "../store/sides.ts";
import type { Store } from "../store/store.ts";
import { storedJson } from "../store/stored-json.ts";

/** The cases that would go from one verdict to another, with the first few by name and number. */
export interface Flip {
  from: Verdict;
  to: Verdict;
  count: number;
  cases: { case: string; number: number }[];
}

const CASES_NAMED = 12;

/** What other tool semantics would do to a comparison's verdicts. Nothing is stored. New passes come first. */
export async function verdictFlips(
  store: Store,
  id: string,
  tools: string,
  onProgress?: OnProgress,
): Promise<Flip[]> {
  using comparison = pinComparison(store, id);
  const { row, summary, recipe } = comparison;
  const rulebook = rulebookOf({ ...recipe, tools });
  const runsOf = (digest: string) => sideRuns(store, loadSide(store, digest));
  const cases = pairRuns(runsOf(summary.baseline.digest), runsOf(summary.candidate.digest), recipe.pairs);
  const sql = "SELECT number, verdict, line FROM cases WHERE comparison = ?";
  const rows = store.all<{ number: number; verdict: Verdict; line: string }>(sql, row);
  const stored = new Map(rows.map((one) => [caseKey(storedJson(one.line)), one]));
  const flips = new Map<string, Flip>();
  for await (const batch of judgeStored(store, cases, rulebook, onProgress)) {
    for (const { result } of batch) {
      const [before, to] = [stored.get(caseKey(result)), result.verdict];
      if (!before || before.verdict === to) continue;
      const flip = flips.get(before.verdict + to) ?? { from: before.verdict, to, count: 0, cases: [] };
      if (flip.count++ < CASES_NAMED) flip.cases.push({ case: result.case, number: before.number });
      flips.set(before.verdict + to, flip);
    }
  }
  return [...flips.values()].sort((a, b) => Number(b.to === "pass") - Number(a.to === "pass"));
}
