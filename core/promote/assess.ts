import { type Gate, gateOf } from "../gate/predicate.ts";
import { type Digest, digestOf } from "../json/digest.ts";
import type { Trust } from "../ledger/trust.ts";
import type { Rules } from "../semantics/rules.ts";
import { plural } from "../words.ts";
import { type Window, windowOf } from "./canary.ts";
import type { Evaluation, Terms } from "./events.ts";
import { type Counted, countEvidence, type Evidence } from "./evidence.ts";
import { promotionPredicates } from "./gate.ts";
import { type History, ofKind, timeOf } from "./history.ts";
import { levelOfCalls } from "./level.ts";
import { LEVEL_LABELS, STATE_LABELS, shareOf } from "./lifecycle.ts";
import { type Limits, limitsFor } from "./policy.ts";
import { changeOfTerms, type Quorum, quorumOf } from "./quorum.ts";
import { HOUR, SKEW } from "./time.ts";

/** What holds for every candidate at one moment, which is `trust.now`. */
export interface Situation {
  trust: Trust;
  terms: Terms;
  rules: Rules;
  /** The texts of the policy packs. */
  packs: string[];
  /** Why the ledger is broken, if it is. */
  broken?: string;
  /** Whether a signed rejection of this comparison stands. */
  isRejected(comparison: Evaluation["replays"][number]): boolean;
}

/** Where one candidate stands, and why. */
export interface Assessment {
  history: History;
  evidence: Evidence;
  limits: Limits;
  level: number;
  counted: Counted;
  /** Whether it is eligible. That is not authority to serve. */
  gate: Gate;
  /** Why it needs people. Undefined where the policy lets it go on by itself. */
  needsPeople?: string;
  quorum: Quorum;
  isAuthorised: boolean;
  /** Why today's policy denies it, whatever it did before. */
  denial?: string;
  /** Severe outcomes that no quarantine has answered yet. */
  severe: Digest[];
  window?: Window;
  /** When the fallback takes over, unless more outcomes arrive. */
  freshUntil: number;
  /** Why it serves nothing now. Undefined if it serves. */
  refusal?: string;
}

const FIRST_WRITE_LEVEL = 2;

export function assess(history: History, evidence: Evidence, situation: Situation): Assessment {
  const { manifest, place, exit } = history;
  const { trust, terms, rules } = situation;
  const now = trust.now.getTime();
  const limits = limitsFor(trust.policy.promotion, manifest);
  const isInService = shareOf(place.step) > 0;
  const servingSince = isInService && place.start ? timeOf(place.start) : undefined;
  const counted = countEvidence(evidence, {
    rules: terms.rules,
    now,
    shadowSince: place.shadowSince,
    servingSince,
  });

  const recorded = history.records.flatMap(({ event: { body }, state }) =>
    state === "verified" && "evaluation" in body && body.evaluation ? body.evaluation : [],
  );
  const mayWrite = (tool: string): boolean =>
    rules.get(tool)?.some(({ effect }) => effect !== "read") ?? true;
  const writes = [
    ...new Set([...manifest.tools.filter(mayWrite), ...counted.all.flatMap(({ facts }) => facts.writes)]),
  ];
  const level = Math.max(
    manifest.level,
    // Comparisons under other semantics have no level that counts, but their failures still show writes.
    levelOfCalls([...manifest.tools, ...(counted.batches.length > 0 ? [] : writes)], [], rules),
    writes.length > 0 ? FIRST_WRITE_LEVEL : 0,
    ...new Set([...counted.batches, ...recorded].map((one) => one.level)),
  );
  const isRejected = [
    ...evidence.batches.map(({ signedAs }) => signedAs),
    ...recorded.flatMap(({ replays }) => replays),
  ].some(situation.isRejected);
  const gate = gateOf(
    promotionPredicates({ manifest, limits, counted, checks: evidence.checks, writes, isRejected }),
  );

  const needsPeople = whyPeople(history, limits, level, counted);
  const quorum = quorumOf(history, { trust, terms, limits, level });
  const start = place.start?.event.body;
  const isWaived =
    !needsPeople && (!isInService || (!!start?.automatic && !changeOfTerms(start.terms, terms)));
  const answered = new Set(ofKind(history.records, "quarantine").flatMap(({ event }) => event.body.severe));
  const heard = evidence.tally({ arm: "candidate", after: now - limits.freshHours * HOUR, until: now }).last;
  // Service has to start before any outcome can come, and a new approval starts it again.
  const signs = [heard, place.lastOutcome, servingSince, ...quorum.counted.map(timeOf)];
  const assessment: Assessment = {
    history,
    evidence,
    limits,
    level,
    counted,
    gate,
    needsPeople,
    quorum,
    isAuthorised: history.isRegistered && (quorum.isMet || isWaived),
    denial: denialOf(limits, counted, isRejected, isInService ? evidence.checks : []),
    severe: evidence.severe.filter((digest) => !answered.has(digest)),
    window: isInService && !exit ? windowOf(place, evidence, limits, now, gate) : undefined,
    freshUntil:
      Math.max(0, ...(signs.filter((time = Infinity) => time <= now + SKEW) as number[])) +
      limits.freshHours * HOUR,
  };
  assessment.refusal = refusalOf(assessment, situation);
  return assessment;
}

function whyPeople(
  { manifest, isReopened }: History,
  limits: Limits,
  level: number,
  { all }: Counted,
): string | undefined {
  if (manifest.type === "hybrid") return "It is a hybrid: a model decides some of its fields.";
  if (level >= FIRST_WRITE_LEVEL) return `It can write: level ${level}, ${LEVEL_LABELS[level]}.`;
  if (manifest.type !== "artifact")
    return `Only an artifact can be promoted automatically, and its type is ${manifest.type}.`;
  if (!limits.isAllowListed) return "The policy does not allow automatic promotion for its task class.";
  if (isReopened) return "It was stopped once, and then reopened.";
  if (all.some(({ grade }) => grade === "reviewed" || grade === "acknowledged"))
    return "Its evidence rests on a reviewer's decisions.";
  return undefined;
}

function denialOf(
  { denied }: Limits,
  { all }: Counted,
  isRejected: boolean,
  checks: Evidence["checks"],
): string | undefined {
  const failed = checks.find(({ passed }) => !passed);
  if (failed) return `The check "${failed.name}" has failed for it.`;
  if (denied !== undefined) return `The policy denies it: ${denied}`;
  if (all.some(({ facts }) => facts.violates)) return "It violates a current policy pack.";
  return isRejected ? "A reviewer rejected one of its comparisons." : undefined;
}

/** What keeps it both from serving and from moving up. */
export function stopOf({ history, severe, denial }: Assessment, { broken }: Situation): string | undefined {
  if (history.exit) return `It was ${STATE_LABELS[history.state].toLowerCase()}.`;
  if (broken) return `The ledger is broken. ${broken}`;
  return severe.length > 0 ? "A severe outcome was reported." : denial;
}

function refusalOf(assessment: Assessment, situation: Situation): string | undefined {
  const { history, isAuthorised, quorum, limits, freshUntil } = assessment;
  const state = STATE_LABELS[history.state].toLowerCase();
  const stop = stopOf(assessment, situation);
  if (stop) return stop;
  if (shareOf(history.place.step) === 0) return `It is at the ${state} stage, and does not serve yet.`;
  if (!history.isRegistered) return "No trusted key stands behind its registration.";
  if (!isAuthorised)
    return `It has ${quorum.counted.length} of the ${plural(limits.quorum, "valid approval")} that it needs.`;
  return situation.trust.now.getTime() < freshUntil
    ? undefined
    : `No outcome has been reported for it in ${plural(limits.freshHours, "hour")}.`;
}

/** What goes into the ledger of a gate's evaluation. Its digest names every result that was counted. */
export function evaluationOf({ counted, evidence, level }: Assessment, { predicates }: Gate): Evaluation {
  const results = [...counted.replay, ...counted.shadow].map(({ comparison, facts, grade }) =>
    [comparison, facts.number, grade].join(" "),
  );
  const checks = evidence.checks.map(({ digest }) => digest);
  // Shadow makes many comparisons of one candidate, and a rejection of any is found by the first.
  const signedAs = new Map(
    counted.batches.map(({ kind, signedAs }) => [
      signedAs.candidate + (kind === "replay" ? signedAs.candidateRuns : ""),
      signedAs,
    ]),
  );
  return {
    evidence: digestOf({ form: "promotion-evidence/1", results: results.sort(), checks: checks.sort() }),
    level,
    replays: [...signedAs.values()],
    predicates: predicates.map(({ id, label, met, measured, bound, threshold, unit }) => ({
      id,
      label,
      met,
      measured,
      bound,
      threshold,
      unit,
    })),
  };
}
