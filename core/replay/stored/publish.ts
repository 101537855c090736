import { compareSides } from "../../review/compare-sides.ts";
import type { Run } from "../../runs/run.ts";
import { discardIfUnused } from "../../store/prune.ts";
import {
  loadLabelled,
  loadSide,
  type OnProgress,
  type SideSummary,
  SideWriter,
  sideRuns,
} from "../../store/sides.ts";
import type { Store } from "../../store/store.ts";
import type { Journal } from "./journal.ts";
import type { ReplayPlan } from "./replays.ts";

const RUNS_PER_BATCH = 200;

/** Makes a side of a replay's runs, and compares it as it would an imported one. */
export async function publishReplay(
  store: Store,
  plan: ReplayPlan,
  journal: Journal,
  now: Date,
  onProgress: OnProgress,
): Promise<void> {
  journal.save();
  const withRuns = (side: SideWriter, isNoise: boolean): void => {
    for (const page of journal.pages()) {
      onProgress(1);
      side.add(page.map(({ run }) => run).filter(({ replay }) => (replay?.noiseOnly ?? false) === isNoise));
    }
  };
  const recorded = loadSide(store, plan.baseline.digest);
  let baseline: SideSummary = { ...recorded.summary, name: plan.baseline.name };
  if (plan.noise) {
    // Replayed trials are never truth. They join the baseline only as trials to leave out.
    using side = new SideWriter(store);
    const runs = sideRuns(store, recorded)
      .values()
      .map((entry) => loadLabelled(store, entry));
    for (let batch = nextBatch(runs); batch.length > 0; batch = nextBatch(runs)) side.add(batch);
    side.add(recorded.unreadable);
    withRuns(side, true);
    baseline = side.publish(baseline.name, baseline.format);
  }
  using side = new SideWriter(store);
  withRuns(side, false);
  const candidate = side.publish(plan.candidate.name, "replay");
  const request = {
    baseline,
    candidate,
    tools: plan.tools,
    packs: plan.packs,
    pairs: [],
    candidateFiles: [plan.candidate.digest],
  };
  const { id } = await compareSides(store, request, now, onProgress);
  journal.finish(id, {
    baseline: loadSide(store, baseline.digest).id,
    candidate: loadSide(store, candidate.digest).id,
  });
  discardIfUnused(store, recorded.id);
}

function nextBatch(runs: Iterator<Run>): Run[] {
  return Iterator.from({ next: () => runs.next() })
    .take(RUNS_PER_BATCH)
    .toArray();
}
