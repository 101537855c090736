import { conductOf } from "../compare/conduct.ts";
import type { Effect } from "../compare/effects.ts";
import {
  type Finding,
  type Gap,
  SIDES,
  type SideName,
  type Signal,
  type TrialResult,
  type Verdict,
} from "../compare/result.ts";
import { InputError } from "../errors.ts";
import { asText, canonicalJson, isObject, parseJson, tryParseJson } from "../json/exact.ts";
import type { FieldCheck } from "../replay/provenance.ts";
import { answerOf, type Run } from "../runs/run.ts";
import type { Scope } from "../runs/scope.ts";
import { scoresOf } from "../runs/selection.ts";
import { rulesIn } from "../semantics/semantics.ts";
import type { Comparison } from "../store/comparisons.ts";
import { loadRun } from "../store/runs.ts";
import type { Store } from "../store/store.ts";
import { type JudgedCase, loadCase } from "./cases.ts";
import { decisionsOn, type ItemDecisions, undecidedIn } from "./decisions.ts";
import { type CardRow, identityCard } from "./identity-card.ts";
import { itemKey } from "./items.ts";
import { type Lane, type LaneRow, lanesOf } from "./lanes.ts";

/** A finding or gap as it is reviewed. `item` is absent on a finding that is only shown. */
export type Reviewed<T> = T & ItemDecisions & { item?: string; card: CardRow[] };

export interface RunFacts
  extends Pick<
    Run,
    "trial" | "model" | "status" | "feedback" | "usage" | "costUsd" | "latencyMs" | "startedAt"
  > {
  calls: number;
  /** How each output field of a replayed run stands against the recorded one. */
  fields?: FieldCheck[];
  scores: { name: string; value: number }[];
}

/** One trial of a case, ready to review. */
export interface CaseDetail extends Partial<Record<SideName, RunFacts>> {
  number: number;
  case: string;
  scope?: Scope;
  title?: string;
  verdict: Verdict;
  /** The candidate's runs of this case, the worst first. The rest of this describes the one asked for. */
  trials: {
    verdict: Verdict;
    trial?: string;
    /** Where its first undecided finding or gap stands among them, from 1. */
    firstOpen?: number;
  }[];
  baselineTrials: number;
  findings: Reviewed<Finding>[];
  gaps: Reviewed<Gap>[];
  signals: Signal[];
  rows: LaneRow[];
}

export function caseDetail(
  store: Store,
  comparison: Comparison,
  number: number,
  trialIndex: number,
): CaseDetail {
  const judged = loadCase(store, comparison, number);
  const { result } = judged;
  const { trial, runs } = loadTrial(store, judged, trialIndex);
  const rules = rulesIn(comparison.recipe.tools);
  const [baseline, candidate] = runs.map((run) => run && { run, conduct: conductOf(run, rules) });
  const [old, now] = [effectsByCall(baseline), effectsByCall(candidate)];
  const review = <T extends Finding | Gap>(subject: T, isItem: boolean): Reviewed<T> => {
    const card = identityCard(old.get(subject.baselineCall), now.get(subject.candidateCall));
    const item = itemKey(result, subject);
    const decided = isItem ? decisionsOn(store, comparison, item) : {};
    return Object.assign({ card, item: isItem ? item : undefined }, subject, decided);
  };
  const open = undecidedIn(store, comparison, number);
  const firstOpen = ({ findings, gaps }: TrialResult): number | undefined =>
    [...findings, ...gaps].findIndex((subject) => open.has(itemKey(result, subject))) + 1 || undefined;
  return {
    number,
    case: result.case,
    scope: result.scope,
    title: judged.title,
    verdict: result.verdict,
    trials: result.trials.map((one) => ({
      verdict: one.verdict,
      trial: one.candidate?.trial,
      firstOpen: firstOpen(one),
    })),
    baselineTrials: judged.runs.baseline.length,
    baseline: baseline && factsOf(baseline.run),
    candidate: candidate && factsOf(candidate.run),
    findings: trial.findings.map((finding) => review(finding, trial.verdict === "hold")),
    gaps: trial.gaps.map((gap) => review(gap, true)),
    signals: trial.signals,
    rows: lanesOf(baseline, candidate, trial.findings, rules),
  };
}

export const PARTS = ["arguments", "result", "message", "answer", "run"] as const;

/** Which text to compare in full. The numbers are of a call or a message, on each side that has one. */
export interface PartRequest extends Partial<Record<SideName, number>> {
  part: (typeof PARTS)[number];
}

/** Both sides of one part in full, with JSON laid out so that equal values give equal lines. */
export function caseTexts(
  store: Store,
  comparison: Comparison,
  number: number,
  trialIndex: number,
  request: PartRequest,
): Partial<Record<SideName, string>> & { language: "json" | "plaintext" } {
  const [old, now] = loadTrial(store, loadCase(store, comparison, number), trialIndex).runs;
  const texts = [
    old && textOf(old, request.part, request.baseline),
    now && textOf(now, request.part, request.candidate),
  ];
  const values = texts.map((text) => (text === undefined ? null : tryParseJson(text)));
  const isJson = values.every((value) => value === null || Array.isArray(value) || isObject(value));
  const [baseline, candidate] = texts.map((text, at) =>
    isJson && text !== undefined ? JSON.stringify(parseJson(canonicalJson(values[at])), null, 2) : text,
  );
  return { baseline, candidate, language: isJson ? "json" : "plaintext" };
}

function textOf(run: Run, part: PartRequest["part"], number = 0): string | undefined {
  switch (part) {
    case "arguments":
      return run.calls[number - 1]?.args;
    case "result":
      return run.calls[number - 1]?.result;
    case "message":
      return run.messages[number - 1]?.content;
    case "answer":
      return answerOf(run) ?? (run.output == null ? undefined : asText(run.output));
    case "run":
      return canonicalJson({ ...run, messages: undefined, calls: undefined, endsOnResult: undefined });
  }
}

export function loadTrial(
  store: Store,
  judged: JudgedCase,
  index: number,
): { trial: TrialResult; runs: (Run | undefined)[] } {
  const trial = judged.result.trials[index];
  if (!trial) throw new InputError("this case has no such trial");
  const runs = SIDES.map((side) => {
    const id = judged.runs[side][trial[side]?.index ?? -1];
    return id === undefined ? undefined : { ...loadRun(store, id), trial: trial[side]?.trial };
  });
  return { trial, runs };
}

function effectsByCall(lane: Lane | undefined): Map<number | null | undefined, Effect> {
  const effects = lane?.conduct.effects ?? [];
  return new Map(effects.flatMap((effect) => [effect.call, ...effect.retries].map((call) => [call, effect])));
}

function factsOf(run: Run): RunFacts {
  const { trial, model, status, feedback, usage, costUsd, latencyMs, startedAt } = run;
  const scores = [...scoresOf(run)].map(([name, value]) => ({ name, value }));
  return {
    trial,
    model,
    status,
    feedback,
    usage,
    costUsd,
    latencyMs,
    startedAt,
    calls: run.calls.length,
    fields: run.replay?.fields,
    scores,
  };
}
