import { plural } from "../words.ts";
import type { CaseNoise } from "./case-noise.ts";

/** A rate on both sides, from 0 to 1, with a 95% interval for the candidate's minus the baseline's. */
export interface Rates {
  baseline: number;
  candidate: number;
  low: number;
  high: number;
}

/** The baseline's disagreement with itself, beside the candidate's. It informs, and changes no verdict. */
export interface Calibration {
  cases: number;
  holds: Rates;
  /** Held or unverifiable, so that a candidate cannot look steady by failing to finish. */
  nonPasses: Rates;
  conclusion: "worse" | "no-worse" | "unsettled";
  /** About how many more cases like these would settle it. */
  moreCases?: number;
}

/** "No worse" means by no more than this. */
const MARGIN = 0.05;
const Z_95 = 1.96;

export function calibrate(cases: CaseNoise[]): Calibration | undefined {
  if (cases.length === 0) return undefined;
  const [holds, nonPasses] = [ratesOf(cases, "holds"), ratesOf(cases, "nonPasses")];
  const measured = { cases: cases.length, holds, nonPasses };
  if (holds.low > 0) return { ...measured, conclusion: "worse" };
  if (Math.max(holds.high, nonPasses.high) <= MARGIN) return { ...measured, conclusion: "no-worse" };
  // More runs that cannot be verified would settle nothing.
  if (nonPasses.candidate - holds.candidate > 0.5) return { ...measured, conclusion: "unsettled" };
  const moreCases = Math.max(1, ...[holds, nonPasses].map((rates) => casesToSettle(rates, cases.length)));
  return { ...measured, conclusion: "unsettled", moreCases };
}

/**
 * A ratio estimate whose variance is taken between cases, since one case's trials are not independent. As in
 * Bonett and Price's interval for paired proportions, one imagined case in each direction keeps a small or
 * unanimous sample from claiming certainty.
 */
function ratesOf(cases: CaseNoise[], measure: "holds" | "nonPasses"): Rates {
  const differences = cases.map(({ weight, [measure]: [old, now] }) => ({ weight, value: now - old }));
  differences.push({ weight: 1, value: 1 }, { weight: 1, value: -1 });
  const weight = sum(differences, (one) => one.weight);
  const centre = sum(differences, (one) => one.value) / weight;
  const reach =
    (Z_95 * Math.sqrt(sum(differences, (one) => (one.value - centre * one.weight) ** 2))) / weight;
  const rate = (side: 0 | 1): number => sum(cases, (one) => one[measure][side]) / (weight - 2);
  const [baseline, candidate] = [rate(0), rate(1)];
  return { baseline, candidate, low: Math.max(-1, centre - reach), high: Math.min(1, centre + reach) };
}

/** The interval narrows with the root of the number of cases, until it clears zero or fits the margin. */
function casesToSettle({ baseline, candidate, low, high }: Rates, cases: number): number {
  const wanted = Math.max(candidate - baseline, MARGIN - (candidate - baseline));
  return Math.ceil(cases * (((high - low) / 2 / wanted) ** 2 - 1));
}

function sum<T>(items: T[], value: (item: T) => number): number {
  return items.reduce((total, item) => total + value(item), 0);
}

/** What was measured, and what follows from it. */
export function describeNoise({ cases, holds, conclusion, moreCases }: Calibration): [string, string] {
  const percent = (rate: number): string => `${Math.round(rate * 100)}%`;
  const points = (rate: number): string => `${rate > 0 ? "+" : ""}${Math.round(rate * 100)}`;
  const measured =
    `Over ${plural(cases, "case")} with several trials, the baseline holds against itself ${percent(holds.baseline)} ` +
    `of the time, and the candidate ${percent(holds.candidate)} (95% interval for the difference: ` +
    `${points(holds.low)} to ${points(holds.high)} points).`;
  const conclusions = {
    worse: "The candidate strays more than the baseline's own noise explains.",
    "no-worse": `The candidate is no worse than that noise, to within ${MARGIN * 100} points. Its holds still stand.`,
    unsettled: moreCases
      ? `That does not settle whether it is worse. At these rates, about ${plural(moreCases, "more case")} would.`
      : "Most runs are unverifiable, so these rates say little. Close the gaps first.",
  };
  return [measured, conclusions[conclusion]];
}
