import { type BlockTask, type MappedBlock, mapRuns } from "../runs/map-runs.ts";
import type { Run } from "../runs/run.ts";
import { conductOf } from "./conduct.ts";
import { judgeCase } from "./judge.ts";
import type { Case, Label } from "./pairing.ts";
import { type ReportedCase, reportCase } from "./report.ts";
import { compile } from "./rulebook.ts";

/** A run's conduct as JSON text, which is compact to hold and cheap to send between threads. */
export interface Reduced extends Label {
  conduct: string;
}

export interface ReduceTask extends BlockTask {
  rulebook: string;
}

export function reduceRun(run: Run, rulebook: string): Reduced {
  const { rules, packs } = compile(rulebook);
  const conduct = conductOf(run, rules, packs);
  return { case: run.case, scope: run.scope, task: conduct.task, conduct: JSON.stringify(conduct) };
}

export function reduce(task: ReduceTask): MappedBlock<Reduced> {
  return mapRuns(task, (run) => reduceRun(run, task.rulebook));
}

export function judge(cases: Case<string>[]): ReportedCase[] {
  return cases.map(({ baseline, candidate, ...name }) => {
    const parse = (text: string) => JSON.parse(text);
    return reportCase(judgeCase({ ...name, baseline: baseline.map(parse), candidate: candidate.map(parse) }));
  });
}
