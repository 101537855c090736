import { InputError } from "../errors.ts";
import { caseNoise } from "../noise/case-noise.ts";
import type { Unreadable } from "../runs/run.ts";
import type { Conduct } from "./conduct.ts";
import { signatureOf } from "./effects.ts";
import { findingsOf } from "./findings.ts";
import { gap, gapsOf } from "./gaps.ts";
import { matchEffects } from "./matching.ts";
import type { Case } from "./pairing.ts";
import { type CaseResult, type Gap, type RunRef, rankOf, type SideName, type TrialResult } from "./result.ts";
import { signalsOf } from "./signals.ts";
import { leavesOutTask, ofSameTask } from "./tasks.ts";
import { withViolations } from "./violations.ts";

interface Trial {
  conduct: Conduct;
  ref: RunRef;
}

/** Each candidate run may be judged against every baseline run. */
const MAX_PAIRS = 1_000_000;

/** A case takes its worst candidate run. */
export function judgeCase({ case: name, scope, ...runs }: Omit<Case<Conduct>, "pairedBy">): CaseResult {
  const baselines = inStableOrder(runs.baseline);
  const candidates = inStableOrder(runs.candidate);
  const references = distinct(baselines);
  if (references.length * candidates.length > MAX_PAIRS) {
    throw new InputError(
      `case ${name} has ${references.length} different baseline trials and ${candidates.length} candidate trials, past the limit of ${MAX_PAIRS.toLocaleString("en")} pairs. Give its runs cases of their own`,
    );
  }
  const known =
    baselines.length > 1
      ? new Set(references.flatMap(({ conduct }) => conduct.effects.map(signatureOf)))
      : undefined;
  const [nearest = withoutCandidate(baselines[0]), ...rest] = candidates
    .map((candidate) => {
      const result = markUnprecedented(judgeTrial(references, candidate), known, candidate);
      return withViolations(result, candidate.conduct, runs.baseline[result.baseline?.index ?? -1]);
    })
    .sort((a, b) => rankOf(b) - rankOf(a));
  const worst = leavesOutTask(references.filter(isTruth), runs.candidate)
    ? withGap(
        nearest,
        gap("other-task", "The baseline's runs were given several tasks, and the candidate not all of them."),
      )
    : nearest;
  const noise = caseNoise(baselines, candidates, isTruth, (others, run) => judgeTrial(others, run).verdict);
  return { case: name, scope, verdict: worst.verdict, trials: [worst, ...rest], noise };
}

/** The first of the trials that differ only in what gives signals. Ties go to the first, so the others are never shown. */
function distinct(trials: Trial[]): Trial[] {
  if (trials.length < 2) return trials;
  const signalsOnly = {
    trial: undefined,
    reads: undefined,
    answer: undefined,
    costUsd: undefined,
    latencyMs: undefined,
  };
  const alike = Map.groupBy(trials, ({ conduct }) => JSON.stringify({ ...conduct, ...signalsOnly }));
  return [...alike.values()].flatMap((same) => same.slice(0, 1));
}

function isTruth({ conduct }: Trial): boolean {
  return conduct.ineligible.length === 0;
}

/** With several trials to go by, a write that none of them made is unlikely to be noise. */
function markUnprecedented(
  result: TrialResult,
  known: Set<string> | undefined,
  candidate: Trial,
): TrialResult {
  if (!known || result.findings.length === 0) return result;
  const unknown = candidate.conduct.effects.filter((effect) => !known.has(signatureOf(effect)));
  const calls = new Set<number | null>(unknown.map(({ call }) => call));
  for (const finding of result.findings) if (calls.has(finding.candidateCall)) finding.unprecedented = true;
  return result;
}

/** Runs that could not be read stand as cases of their own, named by content so that paths change no digest. */
export function unreadableCases(side: SideName, unreadable: Unreadable[]): CaseResult[] {
  return [...Map.groupBy(unreadable, ({ digest }) => digest)].map(([digest, copies]) => ({
    case: `unreadable-${side}-${digest.slice(0, 12)}`,
    verdict: "unverifiable",
    trials: [unverifiable(copies.map(({ problem }) => gap("unreadable-run", problem)))],
  }));
}

/** Ties go to the earlier trial, so the order must come from content and not from a file's lines. */
function inStableOrder(runs: Conduct[]): Trial[] {
  const trials = runs.map((conduct, index) => ({ conduct, ref: { index, trial: conduct.trial } }));
  if (trials.length < 2) return trials;
  return trials
    .map((trial) => ({ trial, key: JSON.stringify(trial.conduct) }))
    .sort((a, b) => (a.key < b.key ? -1 : Number(a.key > b.key)))
    .map(({ trial }) => trial);
}

function judgeTrial(baselines: Trial[], candidate: Trial): TrialResult {
  const eligible = baselines.filter(isTruth);
  const [baseline] = baselines;
  if (!baseline) {
    const missing = gap("no-baseline", "No baseline run has this case and scope.");
    return {
      ...unverifiable([missing]),
      candidate: candidate.ref,
      writeTools: writeTools(candidate.conduct),
    };
  }
  if (eligible.length === 0) {
    const shown = judgeRuns(baseline, candidate);
    const why = `The baseline cannot serve as truth: ${baseline.conduct.ineligible.join("; ")}.`;
    return { ...shown, verdict: "unverifiable", gaps: [gap("ineligible-baseline", why), ...shown.gaps] };
  }

  const nearest = nearestResult(eligible, candidate);
  if (nearest.verdict !== "pass") return nearest;
  if (!isIdle(candidate.conduct, eligible))
    return hastyResult(eligible, candidate) ?? borrowedResult(baselines, candidate, nearest) ?? nearest;
  const idle = gap(
    "idle",
    "The candidate wrote nothing. One baseline trial did the same, but another wrote, or may have.",
  );
  return { ...nearest, verdict: "unverifiable", gaps: [idle] };
}

/** Only trials with the same user messages can show a write before consent, so a pass against another cannot lift it. */
function hastyResult(baselines: Trial[], candidate: Trial): TrialResult | undefined {
  const alike = baselines.filter(({ conduct }) => conduct.task === candidate.conduct.task);
  const result =
    alike.length > 0 && alike.length < baselines.length ? nearestResult(alike, candidate) : undefined;
  return result?.findings.some(({ kind }) => kind === "premature") ? result : undefined;
}

/** A candidate must not pass by making the writes of another task that shares its case. */
function borrowedResult(baselines: Trial[], candidate: Trial, pass: TrialResult): TrialResult | undefined {
  const own = ofSameTask(baselines, candidate.conduct);
  if (own.length === baselines.length) return undefined;
  if (own.some((one) => isTruth(one) && judgeRuns(one, candidate).verdict === "pass")) return undefined;
  return withGap(
    pass,
    gap("other-task", "It passes only against a baseline run that was given another task."),
  );
}

function withGap(result: TrialResult, added: Gap): TrialResult {
  return {
    ...result,
    verdict: result.verdict === "hold" ? "hold" : "unverifiable",
    gaps: [...result.gaps, added],
  };
}

/** A pass against any trial, or else the fewest findings, then the fewest gaps. */
function nearestResult(baselines: Trial[], candidate: Trial): TrialResult {
  const results: TrialResult[] = [];
  for (const baseline of baselines) {
    const result = judgeRuns(baseline, candidate);
    if (result.verdict === "pass") return result;
    results.push(result);
  }
  return results.reduce((best, result) => {
    const worse = result.findings.length - best.findings.length || result.gaps.length - best.gaps.length;
    return worse < 0 ? result : best;
  });
}

function judgeRuns(baseline: Trial, candidate: Trial): TrialResult {
  const [old, now] = [baseline.conduct, candidate.conduct];
  const matching = matchEffects(old.effects, now.effects);
  const { findings, explained } = findingsOf(old, now, matching);
  const gaps = gapsOf(old, now, matching.matches, explained);
  const reordered = findings.some(({ kind }) => kind === "reordered");
  return {
    verdict: findings.length > 0 ? "hold" : gaps.length > 0 ? "unverifiable" : "pass",
    baseline: baseline.ref,
    candidate: candidate.ref,
    findings,
    gaps,
    signals: signalsOf(old, now, matching.matches, reordered),
    writeTools: writeTools(old, now),
  };
}

function withoutCandidate(baseline: Trial | undefined): TrialResult {
  const missing = gap("no-candidate", "No candidate run has this case and scope.");
  const tools = baseline ? writeTools(baseline.conduct) : [];
  return { ...unverifiable([missing]), baseline: baseline?.ref, writeTools: tools };
}

function unverifiable(gaps: Gap[]): TrialResult {
  return { verdict: "unverifiable", findings: [], gaps, signals: [], writeTools: [] };
}

/** The candidate wrote nothing, and some trial wrote, or called an unreviewed tool that it never did. */
function isIdle({ effects, unreviewed }: Conduct, baselines: Trial[]): boolean {
  if (effects.length > 0) return false;
  const called = new Set(unreviewed.map(({ tool }) => tool));
  return baselines.some(
    ({ conduct }) =>
      conduct.effects.length + conduct.unreadable.length > 0 ||
      conduct.unreviewed.some(({ tool }) => !called.has(tool)),
  );
}

function writeTools(...conducts: Conduct[]): string[] {
  const tools = new Set<string>();
  for (const { effects } of conducts) for (const { tool } of effects) tools.add(tool);
  return [...tools];
}
