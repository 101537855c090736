import { type Gate, gateOf } from "../gate/predicate.ts";
import { whyNotApprover } from "../ledger/trust.ts";
import { plural } from "../words.ts";
import { type Assessment, evaluationOf, type Situation, stopOf } from "./assess.ts";
import type { Body, BodyOf } from "./events.ts";
import type { Tally } from "./evidence.ts";
import { predicatesFor } from "./gate.ts";
import { signerOf } from "./history.ts";
import { ARROWS, rankOf, stepText } from "./lifecycle.ts";
import { isAuthor, isSamePerson, type Person } from "./people.ts";
import { isoOf } from "./time.ts";

/** A record that is due, before it is signed. */
export interface Move {
  body: Body;
  reason: string;
}

/** The transition that is due now, if one is. Whatever takes authority away comes first. */
export function dueMove(assessment: Assessment, situation: Situation): Move | undefined {
  const { history, severe, window, isAuthorised, quorum } = assessment;
  if (severe.length > 0)
    return {
      body: { kind: "quarantine", severe },
      reason: `The runtime reported ${plural(severe.length, "severe outcome")}.`,
    };
  if (history.exit) return undefined;
  const from = history.place.step;
  const { to, by, onFailure } = ARROWS[from];
  if (window?.failing && onFailure) {
    const failed = { window: recorded(window.failing) };
    const body: Body =
      onFailure === "rolled_back"
        ? { kind: "rollback", ...failed }
        : { kind: "step-down", to: onFailure, ...failed };
    return { body, reason: outcomesText(window.failing) };
  }

  if (to === from || hindrance(assessment, situation) || (by === "quorum" && !isAuthorised)) return undefined;
  const gate = nextGate(assessment);
  if (!gate.passed) return undefined;
  const advance = { kind: "advance", from, to, terms: situation.terms } as const;
  if (window) {
    if (assessment.refusal) return undefined;
    return {
      body: { ...advance, window: recorded(window.candidate) },
      reason: outcomesText(window.candidate),
    };
  }
  const automatic = (by === "quorum" && !quorum.isMet) || undefined;
  const approvers = quorum.counted.map(({ event }) => event.reviewer).join(", ");
  return {
    body: { ...advance, evaluation: evaluationOf(assessment, gate), automatic },
    reason:
      by === "quorum" && !automatic ? `Approved by ${approvers}.` : `The gate to ${stepText(to)} passed.`,
  };
}

/** The gate on the arrow that leads up from where it is. */
export function nextGate({ history, window, gate, counted }: Assessment): Gate {
  return window?.gate ?? gateOf(predicatesFor(ARROWS[history.place.step].gate, gate.predicates, counted));
}

/** What stops every step up, whatever the evidence. */
export function hindrance(assessment: Assessment, situation: Situation): string | undefined {
  const { length } = assessment.history.doubted;
  const doubt = `An untrusted key signed ${length} of its records. An approver must endorse them first.`;
  return stopOf(assessment, situation) ?? (length > 0 ? doubt : undefined);
}

/** Why nobody can approve it now. Undefined if somebody can. */
export function whyNotApprovable(assessment: Assessment, situation: Situation): string | undefined {
  const { history, gate, refusal } = assessment;
  const hindered = hindrance(assessment, situation);
  if (hindered) return hindered;
  if (!refusal) return "It is approved, and serving.";
  const unmet = gate.predicates.filter(({ met }) => !met).length;
  if (unmet > 0) return `${plural(unmet, "predicate of the gate is", "predicates of the gate are")} not met.`;
  return rankOf(history.place.step) < rankOf("approval")
    ? "It has not reached the approval stage."
    : undefined;
}

/** Why this person's approval would not count, or add nothing. */
export function whyNotBy(
  { history, limits, quorum }: Assessment,
  { trust }: Situation,
  person: Required<Person>,
): string | undefined {
  const { principal, publicKey } = person;
  const doubt = whyNotApprover(trust, principal, publicKey);
  if (doubt) return `${principal} cannot approve, because ${doubt}.`;
  if (!limits.selfApproval && isAuthor(trust, history.authors, person))
    return `${principal} wrote this candidate, so somebody else must approve it, unless the policy sets selfApproval.`;
  if (!quorum.isMet && quorum.counted.some((approval) => isSamePerson(trust, signerOf(approval), person)))
    return `${principal} has approved it already. The quorum needs another person.`;
  return undefined;
}

export function approvalBy(
  assessment: Assessment,
  { trust, terms }: Situation,
  person: Person,
): BodyOf<"approval"> {
  const selfApproved = isAuthor(trust, assessment.history.authors, person);
  return { kind: "approval", terms, evaluation: evaluationOf(assessment, assessment.gate), selfApproved };
}

function recorded({ outcomes, failures, last }: Tally): BodyOf<"step-down">["window"] {
  return { outcomes, failures, last: last === undefined ? undefined : isoOf(last) };
}

function outcomesText({ outcomes, failures }: Tally): string {
  return `${failures} of ${plural(outcomes, "outcome")} failed.`;
}
