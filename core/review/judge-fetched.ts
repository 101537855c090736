import { conductOf } from "../compare/conduct.ts";
import { judgeCase } from "../compare/judge.ts";
import type { Case } from "../compare/pairing.ts";
import { compile } from "../compare/rulebook.ts";
import { type RunReadiness, readinessOf } from "../runs/readiness.ts";
import { titleOf } from "../runs/run.ts";
import { scoresOf } from "../runs/selection.ts";
import { type FetchedRun, unpackRun } from "../store/packed-run.ts";
import type { JudgedCase } from "./cases.ts";

export interface FetchedTrial extends FetchedRun {
  id: number;
  trial?: string;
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
  const { rules, packs } = compile(rulebook);
  return cases.map((one) => {
    let title: string | undefined;
    const read = (fetched: FetchedTrial) => {
      const run = { ...unpackRun(fetched), trial: fetched.trial };
      title ??= titleOf(run);
      return {
        conduct: conductOf(run, rules, packs),
        scores: scoresOf(run),
        readiness: readinessOf(run, rules),
      };
    };
    const [baseline, candidate] = [one.baseline.map(read), one.candidate.map(read)];
    const result = judgeCase({
      ...one,
      baseline: baseline.map(({ conduct }) => conduct),
      candidate: candidate.map(({ conduct }) => conduct),
    });
    const [worst] = result.trials;
    const [old, now] = [baseline[worst.baseline?.index ?? -1], candidate[worst.candidate?.index ?? -1]];
    const [name, score] = [...(now?.scores ?? [])].find(([name]) => old?.scores.has(name)) ?? ["", 0];
    return {
      result,
      title,
      scoreChange: score - (old?.scores.get(name) ?? score),
      runs: { baseline: one.baseline.map(({ id }) => id), candidate: one.candidate.map(({ id }) => id) },
      case: one.case,
      readiness: baseline.map(({ readiness }) => readiness),
    };
  });
}

export function readinessOfFetched({ rulebook, cases }: FetchedCases): CaseReadiness[] {
  const { rules } = compile(rulebook);
  return cases.map((one) => ({
    case: one.case,
    readiness: one.baseline.map((fetched) => readinessOf(unpackRun(fetched), rules)),
  }));
}
