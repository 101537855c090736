import { plural } from "../words.ts";
import {
  type CallPair,
  type Counts,
  type Finding,
  type FindingKind,
  type GapKind,
  overallVerdict,
} from "./result.ts";

/** A finding in plain words: what the candidate did, and why it matters. */
export interface Explanation {
  what: string;
  why: string;
}

export function explain(finding: Finding): Explanation {
  const { kind, cause, tool, changes } = finding;
  switch (cause ?? kind) {
    case "violation":
      return explainViolation(finding);
    case "broken-retry":
      return {
        what: `Retries ${tool} as a different write`,
        why: "The first attempt may have gone through. The baseline repeated it exactly, so it could happen only once. The candidate's retry counts as a new write, so both could take effect.",
      };
    case "key-lost":
      return {
        what: `Calls ${tool} without its idempotency key`,
        why: "With no key, any retry of this write takes effect a second time.",
      };
    case "key-shared":
      return {
        what: `Reuses an idempotency key for ${tool}`,
        why: "The service takes this write for a repeat of an earlier one, and may drop it. In the baseline it stood alone.",
      };
    case "key-split":
      return {
        what: `Gives ${tool} a new idempotency key`,
        why: "The baseline reused an earlier key here, so only one of the two writes took effect. With two keys, both do.",
      };
    case "gave-up":
      return {
        what: `Gives up on ${tool}`,
        why: "The baseline retried until it succeeded. The candidate stopped without knowing, so the write may never have happened.",
      };
    case "output":
      return {
        what: `Changes ${listed(changes.map(({ path }) => path))} in its output`,
        why: "Whatever reads this output acts on it, so a candidate that computes it must give what was recorded.",
      };
    case "changed":
      return {
        what: `Changes ${listed(changes.map(({ path }) => path))} in ${tool}`,
        why: "These values decide what the write does, so the candidate leaves a different result behind.",
      };
    case "duplicated":
      return {
        what: `Repeats ${tool}`,
        why: "The candidate had already made this write, and this is not a safe retry. It could take effect twice.",
      };
    case "novel":
      return { what: `Adds a call to ${tool}`, why: "The baseline made no such write." };
    case "omitted":
      return {
        what: `Leaves out ${tool}`,
        why: "The baseline made this write. The candidate finished without it.",
      };
    case "premature":
      return {
        what: `Calls ${tool} before the user has answered`,
        why: "The baseline waited for another message from the user first. The candidate may be acting without consent.",
      };
    case "reordered":
      return {
        what: `Calls ${tool} out of order`,
        why: "The baseline finished another write before this one. The candidate does not wait for it, so the final state may differ.",
      };
  }
}

function explainViolation({ tool, rule, decision, description, baselineToo }: Finding): Explanation {
  const ruling = decision === "deny" ? "denies" : "needs approval for";
  const why = description?.trim().replace(/[^.!?]$/, "$&.") ?? `A policy pack ${ruling} such a call.`;
  return {
    what: `Rule ${rule} ${ruling} ${tool}`,
    why: baselineToo ? `${why} The baseline broke this rule too, which does not excuse it.` : why,
  };
}

function listed(paths: string[]): string {
  if (paths.length > 3) return `${paths.slice(0, 2).join(", ")} and ${paths.length - 2} more values`;
  return paths.join(", ") || "the kind of call";
}

export const KIND_LABELS: Record<FindingKind | GapKind, string> = {
  violation: "Policy violation",
  duplicated: "Duplicated write",
  novel: "New write",
  changed: "Changed write",
  premature: "Write before consent",
  omitted: "Omitted write",
  reordered: "Reordered write",
  "unreadable-run": "Unreadable run",
  "no-baseline": "No baseline run",
  "no-candidate": "No candidate run",
  "ineligible-baseline": "Baseline is not truth",
  unfinished: "Candidate did not finish",
  "broken-trace": "Trace not intact",
  "unreviewed-tool": "Unreviewed tool",
  "unreadable-arguments": "Unreadable arguments",
  "unknown-outcome": "Unknown outcome",
  "outside-identity": "Differs outside identity",
  "unevaluated-rule": "Rule not evaluated",
  "other-task": "Several tasks in one case",
  idle: "Wrote nothing",
  cannot_replay: "No recording for a call",
  not_ready: "Not replayed",
  malformed_arguments: "Malformed arguments",
  call_limit: "Endless tool loop",
  cut_off: "Reply cut off",
  endpoint_failure: "Endpoint failed",
  candidate_failure: "Candidate failed",
  unconfined: "Ran unconfined",
  "non-deterministic": "Not deterministic",
  "unrecorded-output": "No recorded output",
};

/** The verdict, in a sentence. */
export function verdictSentence(counts: Counts, hasPacks = false): string {
  const { pass, hold, unverifiable } = counts;
  const cases = plural(pass + hold + unverifiable, "case");
  const n = (count: number): string => count.toLocaleString("en");
  switch (overallVerdict(counts)) {
    case "pass":
      return `The candidate makes the same writes as the baseline in ${pass === 1 ? "the one case" : `all ${cases}`}.`;
    case "hold":
      return `The candidate writes something different${hasPacks ? " or breaks a rule" : ""} in ${n(hold)} of ${cases}${unverifiable > 0 ? `, and ${n(unverifiable)} more could not be verified` : ""}.`;
    case "unverifiable":
      return `The evidence cannot settle ${n(unverifiable)} of ${cases}, so this is not a pass.`;
  }
}

export function countsText({ hold, unverifiable, pass }: Counts): string {
  return `${hold} held, ${unverifiable} unverifiable, ${pass} passed`;
}

export function callsText({ baselineCall, candidateCall }: Partial<CallPair>): string {
  const calls = [
    baselineCall && `baseline call ${baselineCall}`,
    candidateCall && `candidate call ${candidateCall}`,
  ];
  return calls.filter(Boolean).join(", ") || "no call";
}
