import { candidateDigest, caseDigest } from "../compare/evidence.ts";
import { unreadableCases } from "../compare/judge.ts";
import { pairingOf, pairRuns } from "../compare/pairing.ts";
import { type CaseResult, type Counts, noCounts, overallVerdict } from "../compare/result.ts";
import { type Digest, digestOf } from "../json/digest.ts";
import { calibrate } from "../noise/calibrate.ts";
import type { CaseNoise } from "../noise/case-noise.ts";
import { packsDigest } from "../policy/pack-format.ts";
import { listDigest } from "../runs/digest.ts";
import { ReadinessTally } from "../runs/readiness.ts";
import { compileRules, type Rules } from "../semantics/rules.ts";
import type { ComparisonRequest, ComparisonSummary } from "../store/comparisons.ts";
import { loadSide, type OnProgress, type Side, sideRuns } from "../store/sides.ts";
import type { Store } from "../store/store.ts";
import type { JudgedCase } from "./cases.ts";
import { judgeStored } from "./judge-stored.ts";
import { parseRecipe } from "./rulebook-of.ts";
import { saveCases } from "./save-cases.ts";

/** Compares two imported sides and stores the result, which nobody sees until it is whole. */
export async function compareSides(
  store: Store,
  { baseline: baselineRef, candidate: candidateRef, ...recipe }: ComparisonRequest,
  now: Date,
  onProgress?: OnProgress,
): Promise<ComparisonSummary> {
  const { semantics, policy, rulebook } = parseRecipe(recipe);
  const rules = compileRules(semantics.spec);
  const packs = policy.length > 0 ? rulebook.packs : undefined;
  // From the moment that it has a row, no prune can take its sides.
  const { row, baseline, candidate } = store.write(() => {
    const [baseline, candidate] = [loadSide(store, baselineRef.digest), loadSide(store, candidateRef.digest)];
    const sql = "INSERT INTO comparisons (writer, baseline, candidate, recipe) VALUES (?, ?, ?, ?)";
    const row = store.insert(sql, process.pid, baseline.id, candidate.id, JSON.stringify(recipe));
    return { row, baseline, candidate };
  });
  const readiness = new ReadinessTally();
  const tally = new ResultTally();
  const save = (batch: JudgedCase[]): void => {
    saveCases(store, row, tally.digests.length + 1, batch);
    for (const { result } of batch) tally.add(result);
  };

  try {
    const cases = pairRuns(sideRuns(store, baseline), sideRuns(store, candidate), recipe.pairs);
    for await (const batch of judgeStored(store, cases, rulebook, onProgress)) {
      save(batch);
      for (const one of batch) for (const run of one.readiness) readiness.add(one.case, run);
    }
    const unreadable = [
      ...unreadableCases("baseline", baseline.unreadable),
      ...unreadableCases("candidate", candidate.unreadable),
    ];
    save(unreadable.map((result) => ({ result, runs: { baseline: [], candidate: [] } })));

    const evidence = {
      baseline: baselineRef.digest,
      candidateRuns: candidateRef.digest,
      semantics: semantics.digest,
      result: listDigest("result/1", tally.digests),
      candidate: candidateDigest(candidate.summary.setups, recipe.candidateFiles),
      ...(packs && { packs: packsDigest(policy) }),
    };
    return publish(store, row, {
      id: digestOf(evidence),
      createdAt: now.toISOString(),
      evidence,
      baseline: { ...baseline.summary, name: baselineRef.name },
      candidate: { ...candidate.summary, name: candidateRef.name },
      pairing: pairingOf(cases),
      readiness: readiness.readiness,
      unreviewedTools: unreviewedTools([baseline, candidate], rules),
      packs: packs?.map(({ name, version, rules }) => ({ name, version, rules: rules.length })),
      ...tally.totals,
    });
  } catch (error) {
    store.run("DELETE FROM comparisons WHERE id = ?", row);
    throw error;
  }
}

/** It takes the place of an earlier copy, whose decisions carry over since they go by digest. */
function publish(store: Store, row: number, summary: ComparisonSummary): ComparisonSummary {
  store.write(() => {
    store.run("DELETE FROM comparisons WHERE digest = ?", summary.id);
    const sql = "UPDATE comparisons SET digest = ?, summary = ? WHERE id = ?";
    store.run(sql, summary.id, JSON.stringify(summary), row);
  });
  return summary;
}

export function unreviewedTools(sides: Side[], rules: Rules): string[] {
  const used = new Set(sides.flatMap(({ summary }) => summary.tools.map(({ tool }) => tool)));
  return [...used].filter((tool) => !rules.has(tool));
}

class ResultTally {
  readonly digests: Digest[] = [];
  readonly #counts = noCounts();
  readonly #byTool = new Map<string, Counts>();
  readonly #noise: CaseNoise[] = [];
  #passesWithoutWrites = 0;

  add(result: CaseResult): void {
    this.digests.push(caseDigest(result));
    this.#counts[result.verdict]++;
    if (result.noise) this.#noise.push(result.noise);
    const tools = new Set(result.trials.flatMap(({ writeTools }) => writeTools));
    if (tools.size === 0 && result.verdict === "pass") this.#passesWithoutWrites++;
    for (const tool of tools) {
      const counts = this.#byTool.get(tool) ?? noCounts();
      counts[result.verdict]++;
      this.#byTool.set(tool, counts);
    }
  }

  get totals(): Pick<
    ComparisonSummary,
    "verdict" | "counts" | "writeTools" | "passesWithoutWrites" | "noise"
  > {
    return {
      verdict: overallVerdict(this.#counts),
      counts: this.#counts,
      writeTools: [...this.#byTool]
        .map(([tool, counts]) => ({ tool, ...counts }))
        .sort((a, b) => b.hold - a.hold),
      passesWithoutWrites: this.#passesWithoutWrites,
      noise: calibrate(this.#noise),
    };
  }
}
