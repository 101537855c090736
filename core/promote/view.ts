import type { Predicate } from "../gate/predicate.ts";
import type { Digest } from "../json/digest.ts";
import type { LedgerState } from "../ledger/ledger.ts";
import type { Disclosure } from "../replay/disclosure.ts";
import { plural } from "../words.ts";
import { type Assessment, evaluationOf } from "./assess.ts";
import { DECISION_KINDS, type DecisionKind, shownDigest, whyNot } from "./decide.ts";
import { happening } from "./describe.ts";
import type { Desk } from "./desk.ts";
import type { Manifest, Terms } from "./events.ts";
import { type EvidenceKind, type Tally, toolAlerts } from "./evidence.ts";
import { type Promotion, timeOf } from "./history.ts";
import { RUNGS, type State, type Step, shareOf } from "./lifecycle.ts";
import { hindrance, nextGate, whyNotApprovable } from "./moves.ts";
import { flaggedIds } from "./publish.ts";
import { waitingRuns } from "./shadow/queue.ts";
import { loadDefinition } from "./stored/definitions.ts";
import { isoOf } from "./time.ts";

/** What a list shows of a candidate. */
export interface CandidateLine extends Manifest {
  id: string;
  state: State;
  /** The step that it is on, or was stopped on. */
  step: Step;
  /** The percentage of its scope's traffic that it serves now. */
  share: number;
  /** What it is doing or waiting for, in a sentence or two. */
  status: string;
  awaitsApproval: boolean;
  approvers: string[];
  quorum: number;
  /** It must not serve, yet the flag file still names it. */
  isUnpublished: boolean;
}

export type PredicateLine = Omit<Predicate, "cases"> & { cases: number };

export interface RecordLine {
  digest: Digest;
  state: LedgerState;
  what: string;
  signer: string;
  time: string;
  reason: string;
}

export interface CandidateDetail extends CandidateLine {
  /** Whether its evidence passes. That is not authority to serve. */
  eligible: boolean;
  gate: PredicateLine[];
  /** The gate of the rung that it is on. */
  window?: PredicateLine[];
  /** Empty until it has served. */
  rungs: { share: number; candidate: Tally; fallback: Tally }[];
  failureLimits: { hold: number; stepDown: number };
  needsPeople?: string;
  lapsed: (RecordLine & { why: string })[];
  alerts: string[];
  /** What shadow would send or start, while the user has yet to agree. */
  consent?: Disclosure;
  comparisons: { id: Digest; kind: EvidenceKind; cases: number; counts: boolean }[];
  /** Newest first. */
  records: RecordLine[];
  doubted: Digest[];
  terms: Terms;
  evidence: Digest;
  shown: Digest;
  /** Why each decision cannot be signed now, where it cannot. */
  whyNot: Partial<Record<DecisionKind, string>>;
  /** When the fallback takes over, unless more outcomes arrive. */
  freshUntil?: string;
}

export function candidateLines(desk: Desk): CandidateLine[] {
  const flagged = flaggedIds(desk.site.workspace);
  return desk.assessments.map((assessment) => lineOf(desk, assessment, flagged));
}

function lineOf(desk: Desk, assessment: Assessment, flagged: Set<string>): CandidateLine {
  const { history, level, refusal, quorum, limits } = assessment;
  const { id, state, manifest, place } = history;
  return {
    id,
    state,
    ...manifest,
    level,
    step: place.step,
    share: refusal ? 0 : shareOf(place.step),
    status: statusOf(desk, assessment),
    awaitsApproval: !whyNotApprovable(assessment, desk.situation),
    approvers: quorum.counted.map(({ event }) => event.reviewer),
    quorum: limits.quorum,
    isUnpublished: refusal !== undefined && flagged.has(id),
  };
}

function statusOf({ situation }: Desk, assessment: Assessment): string {
  const { history, refusal, window, quorum, limits, needsPeople } = assessment;
  if (history.exit) return `${refusal} ${history.exit.event.reason}`;
  if (window && refusal) return `The fallback serves in its place. ${refusal}`;
  const hindered = hindrance(assessment, situation);
  if (hindered) return hindered;
  if (history.state === "stable") {
    const failure = window?.gate.predicates.find(({ id, met }) => !met && !id.startsWith("rung-"));
    return failure
      ? `It serves its whole scope, but has failed since. ${failure.missing}`
      : "It serves its whole scope, and stays watched.";
  }
  // A failure says more than a count that it keeps too low.
  const open = nextGate(assessment).predicates.filter(({ met }) => !met);
  const unmet = open.find(({ bound, measured }) => bound === "at-most" && measured !== null) ?? open[0];
  if (unmet) return unmet.measured === null ? `${unmet.label}: no data.` : `${unmet.missing}`;
  if (history.state !== "approval" || assessment.isAuthorised) return "It moves up at the next tick.";
  return `${needsPeople} It has ${quorum.counted.length} of ${plural(limits.quorum, "approval")}.`;
}

export function candidateDetail(desk: Desk, wanted: string): CandidateDetail {
  const { situation, site } = desk;
  const assessment = desk.find(wanted);
  const { history, gate, window, quorum, limits, evidence, counted, needsPeople, freshUntil } = assessment;
  const definition = loadDefinition(site.store, history.subject);
  const isRunHere = history.manifest.shadow === "local" && !history.exit;
  return {
    ...lineOf(desk, assessment, flaggedIds(site.workspace)),
    eligible: gate.passed,
    gate: gate.predicates.map(predicateLine),
    window: window?.gate.predicates.map(predicateLine),
    rungs: rungsOf(assessment, desk.now),
    failureLimits: { hold: limits.rungFailureRate, stepDown: limits.stepDownRate },
    needsPeople,
    lapsed: quorum.lapsed.map(({ approval, why }) => ({ ...recordLine(approval), why })),
    alerts: alertsOf(assessment, waitingRuns(site.store, history), isRunHere && !definition),
    consent: isRunHere ? definition?.unconfirmed : undefined,
    comparisons: evidence.batches.map((batch) => ({
      id: batch.comparison,
      kind: batch.kind,
      cases: batch.cases.length,
      counts: counted.batches.includes(batch),
    })),
    records: history.records.map(recordLine).reverse(),
    doubted: history.doubted,
    terms: situation.terms,
    evidence: evaluationOf(assessment, gate).evidence,
    shown: shownDigest(assessment, situation),
    whyNot: Object.fromEntries(DECISION_KINDS.map((kind) => [kind, whyNot(kind, assessment, situation)])),
    freshUntil: window && isoOf(freshUntil),
  };
}

export function predicateLine({ cases = [], ...predicate }: Predicate): PredicateLine {
  return { ...predicate, cases: cases.length };
}

function recordLine({ digest, state, event: { body, reviewer, time, reason } }: Promotion): RecordLine {
  return { digest, state, what: happening(body), signer: reviewer, time, reason };
}

/** Each rung shows what came in since the candidate last moved to it, as an earlier visit counts for nothing. */
function rungsOf(
  { history: { place, records }, evidence, window }: Assessment,
  until: number,
): CandidateDetail["rungs"] {
  const { start } = place;
  if (!start) return [];
  return RUNGS.map((rung) => {
    // A stable candidate goes on from the last rung, with the same share.
    const isCurrent = place.step === `canary-${rung}`;
    const entry =
      records.findLast(({ event: { body } }) => "to" in body && body.to === `canary-${rung}`) ?? start;
    const period = { rung, after: isCurrent ? place.since : Math.max(timeOf(entry), timeOf(start)), until };
    const candidate = (isCurrent && window?.candidate) || evidence.tally({ arm: "candidate", ...period });
    return { share: rung, candidate, fallback: evidence.tally({ arm: "fallback", ...period }) };
  });
}

function alertsOf({ evidence, counted }: Assessment, waiting: number, lacksDefinition: boolean): string[] {
  const stale = evidence.batches.length - counted.batches.length;
  const outOfScope = counted.batches.reduce((sum, batch) => sum + batch.outOfScope, 0);
  return [
    ...toolAlerts(counted.batches),
    stale > 0 &&
      `Not counted: ${plural(stale, "comparison")} made with other tool semantics or policy packs than today's. Their failures stand until those cases are replayed.`,
    outOfScope > 0 && `Not counted: ${plural(outOfScope, "case")} from another scope.`,
    waiting > 0 && `Not judged yet: ${plural(waiting, "live run")}.`,
    waiting > 0 && lacksDefinition && "This machine cannot run it. Add its candidate file here too.",
  ].filter((alert) => typeof alert === "string");
}
