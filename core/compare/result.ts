import type { CaseNoise } from "../noise/case-noise.ts";
import type { AppliedRule } from "../policy/decision.ts";
import type { Scope } from "../runs/scope.ts";

export type Verdict = "pass" | "hold" | "unverifiable";
export type Counts = Record<Verdict, number>;
export const SIDES = ["baseline", "candidate"] as const;
export type SideName = (typeof SIDES)[number];

/** Most consequential first. */
export const FINDING_KINDS = [
  "violation",
  "duplicated",
  "novel",
  "changed",
  "premature",
  "omitted",
  "reordered",
] as const;
export type FindingKind = (typeof FINDING_KINDS)[number];

/** Which rule gave a `changed` or `omitted` finding, where it is not the plain one. */
export type FindingCause = "broken-retry" | "key-lost" | "key-shared" | "key-split" | "gave-up" | "output";

/** Why a replayed run did not end naturally. */
export type StopReason =
  | "cannot_replay"
  | "not_ready"
  | "malformed_arguments"
  | "call_limit"
  | "cut_off"
  | "endpoint_failure"
  | "candidate_failure";

export type ReplayGapKind = StopReason | "unconfined" | "non-deterministic" | "unrecorded-output";

/** One path's value on each side, as JSON text. A side that lacks the path has none. */
export interface Change {
  path: string;
  baseline?: string;
  candidate?: string;
}

/** Stands for the path of an idempotency key that is no part of identity. No real path has a space unquoted. */
export const KEY_PATH = "idempotency key";

export interface CallPair {
  baselineCall: number | null;
  candidateCall: number | null;
}

/** A `violation` also has the rule, its decision and its description. */
export interface Finding extends CallPair, Partial<AppliedRule> {
  /** Of the kind, the tool and both identities, so that a re-run shows the same finding under the same id. */
  id: string;
  kind: FindingKind;
  cause?: FindingCause;
  tool: string;
  variant?: string;
  changes: Change[];
  /** The baseline has several trials, and made this write in none. */
  unprecedented?: true;
  /** The baseline run broke the same rule. */
  baselineToo?: true;
}

export type GapKind =
  | ReplayGapKind
  | "unreadable-run"
  | "no-baseline"
  | "no-candidate"
  | "ineligible-baseline"
  | "unfinished"
  | "broken-trace"
  | "unreviewed-tool"
  | "unreadable-arguments"
  | "unknown-outcome"
  | "outside-identity"
  | "unevaluated-rule"
  | "other-task"
  | "idle";

export interface Gap extends Partial<CallPair> {
  kind: GapKind;
  tool?: string;
  detail: string;
  remedy: string;
}

export type SignalKind =
  | "playback"
  | "reads-added"
  | "reads-dropped"
  | "rejected-attempt"
  | "safe-retry"
  | "independent-order"
  | "other-values"
  | "reworded"
  | "answer"
  | "cost"
  | "latency";

export interface Signal {
  kind: SignalKind;
  detail: string;
}

/** A run of the case, by its place among its side's runs of that case. */
export interface RunRef {
  index: number;
  trial?: string;
}

/** One candidate run, against the baseline run that it is shown with. */
export interface TrialResult {
  verdict: Verdict;
  baseline?: RunRef;
  candidate?: RunRef;
  findings: Finding[];
  gaps: Gap[];
  signals: Signal[];
  /** The write tools that either run used to effect. */
  writeTools: string[];
}

export interface CaseResult {
  case: string;
  scope?: Scope;
  verdict: Verdict;
  /** The worst first. */
  trials: [TrialResult, ...TrialResult[]];
  noise?: CaseNoise;
}

/** Higher is worse: a pass, unverifiable, a hold, then a hold on a write that the baseline never made. */
export function rankOf({ verdict, findings }: TrialResult): number {
  if (verdict !== "hold") return verdict === "pass" ? 0 : 1;
  return findings.some(({ unprecedented }) => unprecedented) ? 3 : 2;
}

export function overallVerdict(counts: Counts): Verdict {
  if (counts.hold > 0) return "hold";
  return counts.unverifiable > 0 || counts.pass === 0 ? "unverifiable" : "pass";
}

export function firstDivergence({ findings: [first] }: TrialResult): CallPair | null {
  return first ? { baselineCall: first.baselineCall, candidateCall: first.candidateCall } : null;
}

export function noCounts(): Counts {
  return { pass: 0, hold: 0, unverifiable: 0 };
}

export function countsOf(cases: { verdict: Verdict }[]): Counts {
  const counts = noCounts();
  for (const { verdict } of cases) counts[verdict]++;
  return counts;
}
