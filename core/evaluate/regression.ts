import { InputError } from "../errors.ts";
import type { OutsideCheck } from "../gate/check.ts";
import {
  atMost,
  type Gate,
  gateOf,
  holds,
  measuredText,
  type Predicate,
  thresholdText,
} from "../gate/predicate.ts";
import { digestOf } from "../json/digest.ts";
import { percent, plural } from "../words.ts";
import { DEFAULT_LIMITS } from "./limits.ts";
import { type PairedTest, pairedTest, pairedText } from "./paired.ts";
import type { CaseScore, ScoreReport } from "./report.ts";

export interface RegressionLimits {
  maxPassDrop?: number;
  maxCostIncrease?: number;
  maxErrorIncrease?: number;
  /** For a model upgrade: a tie fails. */
  requireBetter?: boolean;
}

export interface FlippedCase {
  id: string;
  to: "pass" | "fail";
  /** Why it failed, on the side where it did. */
  reasons: string[];
}

type Metrics = Pick<
  ScoreReport,
  "candidate" | "passed" | "pass_rate" | "cost_usd" | "error_rate" | "p50_latency_ms"
>;

/** Two scores of one golden set, compared. */
export interface Regression extends Gate, Pick<ScoreReport, "set" | "version" | "cases"> {
  decision: "promote" | "rollback";
  /** One sentence for each predicate that is not met. */
  breaches: string[];
  baseline: Metrics;
  candidate: Metrics;
  /** Losses first. Held-out cases count in the test, and are not listed. */
  flipped: FlippedCase[];
  test?: PairedTest;
  /** The pass rate on the open cases less that on the held-out ones. */
  heldOutGap?: { baseline: number; candidate: number; widened: boolean };
  warnings: string[];
  /** What a promotion gate can require, under the set's name. */
  check: OutsideCheck;
}

/** A gap that grows by less than this is not worth a warning. */
const WIDENING = 0.05;
const ROUNDING = 0.005;

export function regressionGate(
  baseline: ScoreReport,
  candidate: ScoreReport,
  limits: RegressionLimits = {},
): Regression {
  requireComparable(baseline, candidate);
  requireSound(baseline, candidate);
  const pairs = pairsOf(baseline, candidate);
  const hasTrials = pairs.flat().some(({ trials }) => trials);
  const differences = pairs.map(([old, now]) => rateOfCase(now) - rateOfCase(old));
  const test = pairs.length > 0 ? pairedTest(differences, hasTrials) : undefined;
  const flipped = pairs
    .filter(([old, now]) => old.passed !== now.passed && !old.held_out && !now.held_out)
    .map(([old, now]): FlippedCase => {
      return { id: now.id, to: now.passed ? "pass" : "fail", reasons: (now.passed ? old : now).reasons };
    })
    .sort((a, b) => a.to.localeCompare(b.to));

  const lost = flipped.filter(({ to }) => to === "fail").map(({ id }) => id);
  const gate = gateOf(predicatesOf(baseline, candidate, limits, lost, test));
  const breaches = gate.predicates.filter(({ met }) => !met).map(breachText);
  const heldOutGap = heldOutGapOf(baseline, candidate);
  const { set, version, cases } = candidate;
  return {
    decision: gate.passed ? "promote" : "rollback",
    ...gate,
    breaches,
    set,
    version,
    cases,
    baseline: metricsOf(baseline),
    candidate: metricsOf(candidate),
    flipped,
    test,
    heldOutGap,
    warnings: heldOutGap?.widened
      ? [
          `The gap between the open and the held-out cases widened from ${percent(heldOutGap.baseline)} to ${percent(heldOutGap.candidate)}. The candidate may be tuned to the set.`,
        ]
      : [],
    check: {
      kind: "golden",
      name: set ?? "golden",
      passed: gate.passed,
      detail:
        breaches.join(" ") ||
        `${percent(candidate.pass_rate)} of the cases pass, against the baseline's ${percent(baseline.pass_rate)}.`,
      digest: digestOf({
        form: "regression/1",
        baseline,
        candidate,
        limits: gate.predicates.map(({ id, threshold }) => [id, threshold]),
      }),
    },
  };
}

function predicatesOf(
  baseline: ScoreReport,
  candidate: ScoreReport,
  {
    maxPassDrop = DEFAULT_LIMITS.maxPassDrop,
    maxCostIncrease = DEFAULT_LIMITS.maxCostIncrease,
    maxErrorIncrease = DEFAULT_LIMITS.maxErrorIncrease,
    requireBetter,
  }: RegressionLimits,
  lost: string[],
  test: PairedTest | undefined,
): Predicate[] {
  const rise = candidate.cost_usd - baseline.cost_usd;
  const predicates = [
    atMost(baseline.pass_rate - candidate.pass_rate, maxPassDrop, {
      id: "pass_rate",
      label: "Drop in the pass rate",
      unit: "rate",
      cases: lost,
    }),
    atMost(rise === 0 ? 0 : rise / baseline.cost_usd, maxCostIncrease, {
      id: "cost_usd",
      label: "Rise in cost",
      unit: "rate",
      missing:
        baseline.cost_usd === 0 ? "The baseline cost nothing, so any cost is over the limit." : undefined,
    }),
    atMost(candidate.error_rate - baseline.error_rate, maxErrorIncrease, {
      id: "error_rate",
      label: "Rise in the error rate",
      unit: "rate",
    }),
  ];
  if (requireBetter) {
    const missing = test ? pairedText(test) : "Both reports need a result for each case.";
    predicates.push(
      holds(test?.outcome === "better", { id: "better", label: "Shown to be better", missing }),
    );
  }
  if (candidate.unconfined || baseline.unconfined) {
    const missing = "A program ran unconfined, so its scores count toward no gate.";
    predicates.push(holds(false, { id: "confined", label: "Programs ran confined", missing }));
  }
  return predicates;
}

function breachText(predicate: Predicate): string {
  const { id, label, measured, unit, missing } = predicate;
  if (measured === null || unit === "flag") return `${label} (${id}): ${missing}`;
  return `${label} (${id}) is ${measuredText(predicate)}, and the limit is ${thresholdText(predicate)}.`;
}

function requireComparable(baseline: ScoreReport, candidate: ScoreReport): void {
  const differences = (["set", "version", "cases"] as const)
    .filter((key) => String(baseline[key]) !== String(candidate[key]))
    .map((key) => `${key} (${baseline[key] ?? "none"} and ${candidate[key] ?? "none"})`);
  for (const [part, value] of Object.entries(baseline.context ?? {})) {
    if (candidate.context && Object.hasOwn(candidate.context, part) && candidate.context[part] !== value)
      differences.push(part);
  }
  if (differences.length > 0)
    throw new InputError(`These reports cannot be compared. They differ in ${differences.join(", ")}`);
}

/** Neither a cost that is missing nor a rate that its own cases deny may count in the candidate's favour. */
function requireSound(baseline: ScoreReport, { uncosted = 0, results = [], pass_rate }: ScoreReport): void {
  if (baseline.cost_usd > 0 && uncosted > (baseline.uncosted ?? 0))
    throw new InputError(
      `The cost cannot be compared: ${plural(uncosted, "run")} of the candidate recorded none`,
    );
  const shown = results.reduce((sum, result) => sum + rateOfCase(result), 0) / results.length;
  if (pass_rate > shown + ROUNDING)
    throw new InputError(
      `The candidate's report has a pass_rate of ${pass_rate}, but ${percent(shown)} of its results pass`,
    );
}

/** Empty unless both reports have a result for each case. */
function pairsOf(baseline: ScoreReport, candidate: ScoreReport): [CaseScore, CaseScore][] {
  if (!baseline.results?.length || !candidate.results?.length) return [];
  const others = new Map(candidate.results.map((result) => [result.held_out ?? result.id, result]));
  const pairs = baseline.results.flatMap((result): [CaseScore, CaseScore][] => {
    const other = others.get(result.held_out ?? result.id);
    others.delete(result.held_out ?? result.id);
    return other ? [[result, other]] : [];
  });
  if (pairs.length !== baseline.results.length || pairs.length !== candidate.results.length)
    throw new InputError("These reports cannot be compared. Their results are not of the same cases");
  return pairs;
}

function rateOfCase({ passed, trials }: CaseScore): number {
  return trials ? trials.passed / trials.of : Number(passed);
}

function heldOutGapOf(...reports: ScoreReport[]): Regression["heldOutGap"] {
  const [baseline = Number.NaN, candidate = Number.NaN] = reports.map(({ results = [] }) => {
    const rate = (part: CaseScore[]): number => part.filter(({ passed }) => passed).length / part.length;
    return rate(results.filter((one) => !one.held_out)) - rate(results.filter((one) => one.held_out));
  });
  if (Number.isNaN(baseline + candidate)) return undefined;
  return { baseline, candidate, widened: candidate > 0 && candidate - baseline >= WIDENING };
}

function metricsOf({
  candidate,
  passed,
  pass_rate,
  cost_usd,
  error_rate,
  p50_latency_ms,
}: ScoreReport): Metrics {
  return { candidate, passed, pass_rate, cost_usd, error_rate, p50_latency_ms };
}
