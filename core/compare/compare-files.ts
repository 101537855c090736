import { getHeapStatistics } from "node:v8";
import { InputError } from "../errors.ts";
import type { MappedBlock } from "../runs/map-runs.ts";
import { mapSide } from "../runs/map-side.ts";
import type { Unreadable } from "../runs/run.ts";
import { nameOf, requireRuns, type SideInput } from "../runs/side.ts";
import { inBatches } from "../threads/batches.ts";
import type { Crew } from "../threads/crew.ts";
import { judge, type Reduced, type ReduceTask, reduce } from "./compare-worker.ts";
import { unreadableCases } from "./judge.ts";
import { type Case, type HandPair, pairRuns } from "./pairing.ts";
import { type ReportedCase, reportCase } from "./report.ts";
import type { SideName } from "./result.ts";
import type { Rulebook } from "./rulebook.ts";

const CASES_PER_TASK = 200;
/** Of one side. The other needs as much, and the findings may quote both. */
const MAX_HELD = Math.floor(getHeapStatistics().heap_size_limit / 6);

export interface FileComparison {
  cases: ReportedCase[];
  /** The runs that could not be read, each with its file, line and cause. */
  problems: string[];
}

/** Compares two sides straight from their files. Nothing is stored, so nothing is hashed. */
export async function compareFiles(
  crew: Crew,
  inputs: Record<SideName, SideInput>,
  rules: Rulebook,
  byHand?: HandPair[],
): Promise<FileComparison> {
  const rulebook = JSON.stringify(rules);
  const baseline = await reduceSide(crew, reduce, { input: inputs.baseline, rulebook });
  const candidate = await reduceSide(crew, reduce, { input: inputs.candidate, rulebook });
  const paired = pairRuns(baseline.runs, candidate.runs, byHand);
  return await judgeAll(crew, paired, { baseline: baseline.unreadable, candidate: candidate.unreadable });
}

/** Streams a side through `run`, which the crew's worker exports as "reduce". */
export async function reduceSide<Task extends ReduceTask, Run extends Reduced>(
  crew: Crew,
  run: (task: Task) => MappedBlock<Run>,
  common: Omit<Task, "block">,
): Promise<{ runs: Run[]; unreadable: Unreadable[] }> {
  const blocks: MappedBlock<Run>[] = [];
  let held = 0;
  for await (const block of mapSide(crew, { name: "reduce", run }, common)) {
    blocks.push(block);
    for (const { conduct } of block.runs) held += conduct.length;
    if (held > MAX_HELD) {
      throw new InputError(
        `${nameOf(common.input)}: its writes come to more than the ${Math.floor(MAX_HELD / 2 ** 20)} MiB that fit in memory. Add --save, which keeps them on disk`,
      );
    }
  }
  const side = {
    runs: blocks.flatMap(({ runs }) => runs),
    unreadable: blocks.flatMap((one) => one.unreadable),
  };
  requireRuns(common.input, side.runs.length, side.unreadable);
  return side;
}

export async function judgeAll(
  crew: Crew,
  paired: Case<Pick<Reduced, "conduct">>[],
  { baseline, candidate }: Record<SideName, Unreadable[]>,
): Promise<FileComparison> {
  // Each is let go as it is handed over, so that results take its place in memory.
  const conducts = (runs: Pick<Reduced, "conduct">[]): string[] =>
    runs.map((run) => {
      const { conduct } = run;
      run.conduct = "";
      return conduct;
    });
  const cases = paired
    .values()
    .map((one) => ({ ...one, baseline: conducts(one.baseline), candidate: conducts(one.candidate) }));
  const tasks = inBatches(cases, CASES_PER_TASK, (one) =>
    [...one.baseline, ...one.candidate].reduce((sum, conduct) => sum + conduct.length, 0),
  );
  const judged = await Array.fromAsync(crew.map({ name: "judge", run: judge }, tasks));
  const unreadable = [...unreadableCases("baseline", baseline), ...unreadableCases("candidate", candidate)];
  return {
    cases: [...judged.flat(), ...unreadable.map(reportCase)],
    problems: [...baseline, ...candidate].map(({ problem }) => problem),
  };
}
