import { Facts } from "../semantics/outcome.ts";
import { type Rules, ruleFor } from "../semantics/rules.ts";
import type { Run } from "./run.ts";

/** Why a run did not end naturally, or undefined where it did. */
export function unnaturalEnd(run: Run, rules: Rules): string | undefined {
  if (run.status) return run.status === "completed" ? undefined : `its status is ${run.status}`;
  if (run.calls.length === 0 && !run.messages.some((message) => message.role === "assistant")) {
    return "it has no assistant message";
  }
  if (run.calls.some((call) => call.result === undefined)) return "a call has no result";
  const last = run.endsOnResult ? run.calls[run.endsOnResult - 1] : undefined;
  if (!last || ruleFor(rules, last.tool, new Facts(last))?.terminal) return undefined;
  return `it stops on a result of ${last.tool}, which is not terminal`;
}

/** Why its trace is not intact. Only the semantics can tell that what went unrecorded is a write. */
export function flawsIn({ flaws = [], unrecorded }: Run, rules: Rules): string[] {
  if (!unrecorded) return flaws;
  const hidden = unrecorded.filter((name) => rules.get(name)?.some(({ effect }) => effect === "write"));
  return [
    ...flaws,
    ...hidden.map(
      (name) =>
        `${name} ran outside the recorded tool calls: as a plain span, in code or in an earlier attempt`,
    ),
  ];
}

/** Why a run cannot serve as truth. Empty where it is eligible. */
export function ineligibility(run: Run, rules: Rules): string[] {
  const unnatural = unnaturalEnd(run, rules);
  const reasons = [...flawsIn(run, rules)];
  if (unnatural) reasons.push(unnatural);
  if (run.outputValid === false) reasons.push("its output failed its schema");
  if (run.feedback === "negative") reasons.push("its feedback is negative");
  if (run.replay) reasons.push("it was replayed, not recorded");
  return reasons;
}

/** What a replay of this run would lack. Comparing two recorded sides needs none of it. */
export function replayLacks(run: Run, needsPrompt = true): string[] {
  const has = (role: string): boolean => run.messages.some((message) => message.role === role);
  const lacks: string[] = [];
  if (!has("user") && run.input == null) lacks.push("no task was recorded");
  if (needsPrompt && !has("system")) lacks.push("no system prompt was recorded");
  if (run.calls.some((call) => call.args === undefined)) lacks.push("a call's arguments were not recorded");
  if (run.calls.some((call) => call.result === undefined)) lacks.push("a call's result was not recorded");
  return lacks;
}

export interface RunReadiness {
  ineligible: string[];
  lacks: string[];
}

export function readinessOf(run: Run, rules: Rules, needsPrompt = true): RunReadiness {
  return { ineligible: ineligibility(run, rules), lacks: replayLacks(run, needsPrompt) };
}

/** A reason, how many runs it applies to, and the first few of their cases. */
export interface Reason {
  reason: string;
  runs: number;
  cases: string[];
}

/** How far a side's runs can serve as truth or be replayed, and why not. */
export interface Readiness {
  runs: number;
  eligible: number;
  replayable: number;
  notTruth: Reason[];
  notReplayable: Reason[];
}

const CASES_NAMED = 5;

export class ReadinessTally {
  readonly #counts = { runs: 0, eligible: 0, replayable: 0 };
  readonly #notTruth = new Map<string, Reason>();
  readonly #notReplayable = new Map<string, Reason>();

  add(name: string, { ineligible, lacks }: RunReadiness): void {
    this.#counts.runs++;
    if (ineligible.length === 0) this.#counts.eligible++;
    if (ineligible.length + lacks.length === 0) this.#counts.replayable++;
    for (const reason of ineligible) count(this.#notTruth, reason, name);
    for (const reason of lacks) count(this.#notReplayable, reason, name);
  }

  get readiness(): Readiness {
    const ranked = (reasons: Map<string, Reason>): Reason[] =>
      [...reasons.values()].sort((a, b) => b.runs - a.runs);
    return { ...this.#counts, notTruth: ranked(this.#notTruth), notReplayable: ranked(this.#notReplayable) };
  }
}

function count(reasons: Map<string, Reason>, reason: string, name: string): void {
  const entry = reasons.get(reason) ?? { reason, runs: 0, cases: [] };
  entry.runs++;
  if (entry.cases.length < CASES_NAMED && !entry.cases.includes(name)) entry.cases.push(name);
  reasons.set(reason, entry);
}
