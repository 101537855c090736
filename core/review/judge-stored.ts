import type { Case } from "../compare/pairing.ts";
import { compile, type Rulebook } from "../compare/rulebook.ts";
import { onlyReads } from "../semantics/rules.ts";
import { digestOfRun, fetchRun } from "../store/runs.ts";
import type { OnProgress, SideRun } from "../store/sides.ts";
import type { Store } from "../store/store.ts";
import { inBatches } from "../threads/batches.ts";
import type { Work } from "../threads/crew.ts";
import { type FetchedCases, type FetchedTrial, judgeFetched, readinessOfFetched } from "./judge-fetched.ts";

const CASES_PER_TASK = 100;
/** A stored case takes about as long to judge as so much of a file does to import. */
const BYTES_PER_CASE = 16_000;

/** Judges cases from their stored runs, in order and a batch at a time. */
export const judgeStored = onStoredCases({ name: "judgeFetched", run: judgeFetched });

/** Only says how ready their baseline runs are. */
export const readinessOfStored = onStoredCases({ name: "readinessOfFetched", run: readinessOfFetched });

function onStoredCases<Result>(work: Work<FetchedCases, Result[]>) {
  return async function* (
    store: Store,
    cases: Case<SideRun>[],
    rulebook: Rulebook,
    onProgress?: OnProgress,
  ): AsyncGenerator<Result[]> {
    await store.crew.hire(cases.length * BYTES_PER_CASE);
    let done = 0;
    for await (const results of store.crew.map(work, fetchCases(store, cases, JSON.stringify(rulebook)))) {
      onProgress?.(done / cases.length);
      done += results.length;
      yield results;
    }
  };
}

function* fetchCases(store: Store, cases: Case<SideRun>[], rulebook: string): Generator<FetchedCases> {
  const { rules, packs } = compile(rulebook);
  const needsResult = (tool: string): boolean => !onlyReads(rules, tool) || !!packs?.readsResultOf(tool);
  const briefs = store.briefs?.rulebook === rulebook ? store.briefs : undefined;
  const fetch = ({ run: id, trial }: SideRun): FetchedTrial => ({
    id,
    trial,
    run: briefs?.of(digestOfRun(store, id)) ?? fetchRun(store, id, needsResult),
  });
  const fetched = cases
    .values()
    .map((one) => ({ ...one, baseline: one.baseline.map(fetch), candidate: one.candidate.map(fetch) }));
  const batches = inBatches(fetched, CASES_PER_TASK, (one) =>
    [...one.baseline, ...one.candidate].reduce((sum, trial) => sum + bytesOf(trial), 0),
  );
  for (;;) {
    const { value } = store.read(() => batches.next());
    if (!value) return;
    yield { rulebook, cases: value };
  }
}

function bytesOf({ run }: FetchedTrial): number {
  if (typeof run === "string") return run.length;
  return [run.content, run.calls, ...(run.bodies?.values() ?? [])].reduce(
    (sum, part) => sum + part.length,
    0,
  );
}
