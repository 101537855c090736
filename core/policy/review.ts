import { type Counts, noCounts, overallVerdict, type Verdict } from "../compare/result.ts";
import { InputError } from "../errors.ts";
import { flawsIn, unnaturalEnd } from "../runs/readiness.ts";
import type { Run } from "../runs/run.ts";
import type { Rules } from "../semantics/rules.ts";
import { decideRun, packsOf } from "./decide.ts";
import { type CallDecision, isAllowed, type PolicyDecision, strictness } from "./decision.ts";

type Runs = AsyncIterable<Run> | Iterable<Run>;

/** Where a recorded call is, with the start of its arguments. */
export interface RecordedCall extends Pick<Run, "case" | "trial">, Pick<CallDecision, "call" | "tool"> {
  args?: string;
}

export interface PolicyCheck {
  verdict: Verdict;
  /** Of runs. */
  counts: Counts;
  /** The calls that are not plainly allowed. */
  calls: (RecordedCall & CallDecision)[];
}

/** A call's decision in one word, and the rule behind it. */
export interface Ruling {
  decision: PolicyDecision | "unevaluated";
  rule?: string;
}

export interface FlipReport {
  runs: number;
  calls: number;
  /** Calls that become allowed come first: they are the ones that nobody will be asked about again. */
  groups: { from: Ruling; to: Ruling; loosens: boolean; count: number; calls: RecordedCall[] }[];
}

const ARGS_SHOWN = 300;

function recorded(run: Run, call: number): RecordedCall {
  const { tool = "", args } = run.calls[call - 1] ?? {};
  return { case: run.case, trial: run.trial, call, tool, args: args?.slice(0, ARGS_SHOWN).toWellFormed() };
}

/** Holds runs to the packs, with no baseline. */
export async function checkRuns(runs: Runs, texts: string[], rules: Rules): Promise<PolicyCheck> {
  const packs = packsOf(texts);
  if (!packs)
    throw new InputError("there is no policy pack. Name one with --pack, or add one to the workspace");
  const counts = noCounts();
  const calls: PolicyCheck["calls"] = [];
  for await (const run of runs) {
    const open = decideRun(packs, run, rules).filter((decided) => !isAllowed(decided));
    // A trace that is not intact, or stops short, may have lost the very call that breaks a rule.
    const isUnsure = open.length > 0 || Boolean(flawsIn(run, rules).length || unnaturalEnd(run, rules));
    counts[open.some(({ decision }) => decision !== "allow") ? "hold" : isUnsure ? "unverifiable" : "pass"]++;
    for (const decided of open) calls.push({ ...recorded(run, decided.call), ...decided });
  }
  return { verdict: overallVerdict(counts), counts, calls };
}

/** The recorded calls whose decision would change. `listed` bounds how many each group names. */
export async function flipReport(
  runs: Runs,
  { before, after }: Record<"before" | "after", string[]>,
  rules: Rules,
  listed = 20,
): Promise<FlipReport> {
  const sides = [packsOf(before), packsOf(after)];
  const groups = new Map<string, FlipReport["groups"][number]>();
  const totals = { runs: 0, calls: 0 };
  for await (const run of runs) {
    totals.runs++;
    totals.calls += run.calls.length;
    const [old, now] = sides.map(
      (packs) => new Map(decideRun(packs, run, rules).map((one) => [one.call, one])),
    );
    for (let call = 1; call <= run.calls.length; call++) {
      const [from, to] = [rulingOf(old?.get(call)), rulingOf(now?.get(call))];
      if (from.decision === to.decision) continue;
      const key = JSON.stringify([from, to]);
      const group = groups.get(key) ?? { from, to, loosens: rankOf(to) < rankOf(from), count: 0, calls: [] };
      if (group.count++ < listed) group.calls.push(recorded(run, call));
      groups.set(key, group);
    }
  }
  return {
    ...totals,
    groups: [...groups.values()].sort((a, b) => rankOf(a.to) - rankOf(b.to) || b.count - a.count),
  };
}

function rulingOf(decided: CallDecision | undefined): Ruling {
  const { decision = "allow", applied = [], unevaluated: [unknown] = [] } = decided ?? {};
  return decision === "allow" && unknown
    ? { decision: "unevaluated", rule: unknown.rule }
    : { decision, rule: applied[0]?.rule };
}

function rankOf({ decision }: Ruling): number {
  return decision === "unevaluated" ? 0.5 : strictness(decision);
}
