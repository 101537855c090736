import { type Brief, briefOf } from "../compare/brief.ts";
import { judgeCase } from "../compare/judge.ts";
import type { Case } from "../compare/pairing.ts";
import { compile } from "../compare/rulebook.ts";
import { type RunReadiness, readinessOf } from "../runs/readiness.ts";
import { type FetchedRun, unpackRun } from "../store/packed-run.ts";
import type { JudgedCase } from "./cases.ts";

export interface FetchedTrial {
  id: number;
  trial?: string;
  /** Its rows, or its brief as JSON where that is at hand. */
  run: FetchedRun | string;
}

export interface FetchedCases {
  rulebook: string;
  cases: Case<FetchedTrial>[];
}

export interface CaseReadiness {
  case: string;
  /** Of each baseline run. */
  readiness: RunReadiness[];
}

export function judgeFetched({ rulebook, cases }: FetchedCases): (JudgedCase & CaseReadiness)[] {
  const read = ({ run, trial }: FetchedTrial): Brief => {
    const brief: Brief = typeof run === "string" ? JSON.parse(run) : briefOf(unpackRun(run), rulebook);
    // Trials are ordered by their conduct's text, so its fields keep their order.
    return { ...brief, conduct: Object.assign({ trial }, brief.conduct, { trial }) };
  };
  return cases.map((one) => {
    const [baseline, candidate] = [one.baseline.map(read), one.candidate.map(read)];
    const result = judgeCase({
      ...one,
      baseline: baseline.map(({ conduct }) => conduct),
      candidate: candidate.map(({ conduct }) => conduct),
    });
    const [worst] = result.trials;
    const old = new Map(baseline[worst.baseline?.index ?? -1]?.scores);
    const [name, score] = candidate[worst.candidate?.index ?? -1]?.scores.find(([name]) => old.has(name)) ?? [
      "",
      0,
    ];
    return {
      result,
      title: [...baseline, ...candidate].find(({ title }) => title !== undefined)?.title,
      scoreChange: score - (old.get(name) ?? score),
      runs: { baseline: one.baseline.map(({ id }) => id), candidate: one.candidate.map(({ id }) => id) },
      case: one.case,
      readiness: baseline.map(({ readiness }) => readiness),
    };
  });
}

export function readinessOfFetched({ rulebook, cases }: FetchedCases): CaseReadiness[] {
  const { rules } = compile(rulebook);
  const read = ({ run }: FetchedTrial): RunReadiness =>
    typeof run === "string" ? JSON.parse(run).readiness : readinessOf(unpackRun(run), rules);
  return cases.map((one) => ({ case: one.case, readiness: one.baseline.map(read) }));
}
