import type { FileComparison } from "../../core/compare/compare-files.ts";
import { jsonWithCases, type ReportedCase } from "../../core/compare/report.ts";
import { type Counts, countsOf, overallVerdict } from "../../core/compare/result.ts";
import { type Calibration, calibrate } from "../../core/noise/calibrate.ts";
import { EXIT, warnOfProblems, write } from "../output.ts";
import { comparisonLines } from "../text/comparison.ts";

export interface Compared {
  /** Where it was saved. */
  id?: string;
  counts: Counts;
  noise?: Calibration;
  /** It can be read once. */
  cases: Iterable<ReportedCase>;
  problems: string[];
  hasPacks: boolean;
}

export function tallied({ cases, problems }: FileComparison, hasPacks: boolean): Compared {
  return {
    cases,
    problems,
    hasPacks,
    counts: countsOf(cases),
    noise: calibrate(cases.flatMap((one) => one.noise ?? [])),
  };
}

/** Prints a comparison, and exits with its verdict. */
export async function printCompared(
  { id, counts, noise, cases, problems, hasPacks }: Compared,
  { json }: { json?: boolean },
): Promise<void> {
  const verdict = overallVerdict(counts);
  process.exitCode = EXIT[verdict];
  warnOfProblems(problems);
  if (!json) return write(`${comparisonLines(counts, cases, id, noise, hasPacks).join("\n")}\n`);

  for (const piece of jsonWithCases({ verdict, counts, id, noise, problems }, cases)) await write(piece);
}
