import type { ToolDefinition } from "../import/tool-definitions.ts";
import type { Context } from "../jobs/task.ts";
import type { Digest } from "../json/digest.ts";
import { loadRun } from "../store/runs.ts";
import { loadSide, sideRuns } from "../store/sides.ts";
import { verdictFlips } from "./flips.ts";
import { type Observed, Observer } from "./observe.ts";
import { type Suggestion, suggestAll } from "./suggest.ts";

/** Enough to see how a tool is used, and quick at any size. */
const RUNS_SAMPLED = 500;

export const TOOLS_TASKS = {
  suggest: suggestFromSides,
  flips: ({ store, onProgress }: Context, input: { id: string; tools: string }) =>
    verdictFlips(store, input.id, input.tools, onProgress),
};

function suggestFromSides(
  { store, onProgress }: Context,
  input: { sides: Digest[]; definitions: ToolDefinition[] },
): (Observed & Suggestion)[] {
  const observer = new Observer();
  const calls = new Map<string, number>();
  const sides = [...new Set(input.sides)].map((digest) => loadSide(store, digest));
  for (const [at, side] of sides.entries()) {
    onProgress(at / sides.length);
    const runs = sideRuns(store, side);
    const step = Math.ceil(runs.length / RUNS_SAMPLED);
    for (const { run } of runs.filter((_, index) => index % step === 0)) observer.addRun(loadRun(store, run));
    for (const { tool, calls: count } of side.summary.tools) {
      calls.set(tool, (calls.get(tool) ?? 0) + count);
      if (observer.observed.some((seen) => seen.tool === tool && seen.calls > 0)) continue;
      // A rare tool is the one that most needs a look, so the sample must not miss it.
      const sql =
        "SELECT DISTINCT run FROM side_runs JOIN calls USING (run) WHERE side = ? AND call ->> 'tool' = ? LIMIT 20";
      for (const { run } of store.all<{ run: number }>(sql, side.id, tool))
        observer.addRun(loadRun(store, run));
    }
  }
  observer.define(input.definitions);
  return suggestAll(observer.observed).map((one) => ({ ...one, calls: calls.get(one.tool) ?? 0 }));
}
