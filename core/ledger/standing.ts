import type { Digest } from "../json/digest.ts";
import type { Ledger, SignedEntry } from "./ledger.ts";
import { ancestorsOf, headsOf } from "./lineage.ts";
import type { Evidence, SubjectName, Summary } from "./record.ts";
import type { Trust } from "./trust.ts";

/** What the ledger says now about one piece of evidence. */
export interface Standing {
  /** The newest rejection that no trusted approval has lifted. */
  rejection?: SignedEntry;
  /** A trusted approval of exactly this evidence and policy. Never beside a rejection, or in a broken ledger. */
  approval?: SignedEntry;
  /** Failing that, the newest trusted approval of this candidate on other evidence, and what differs. */
  stale?: { entry: SignedEntry; changed: SubjectName[] };
}

export interface Check {
  ok: boolean;
  /** One sentence. */
  reason: string;
  anchored: boolean;
  approval?: SignedEntry;
  rejection?: SignedEntry;
}

export const SUBJECT_LABELS: Record<SubjectName, string> = {
  baseline: "the baseline's runs",
  candidateRuns: "the candidate's runs",
  semantics: "the tool semantics",
  result: "the result",
  candidate: "the candidate",
  policy: "the policy",
  packs: "the policy packs",
};

/** The records about this candidate, newest first. Its runs under a new label are still the same candidate. */
export function historyOf(ledger: Ledger, { candidate, candidateRuns }: Evidence): SignedEntry[] {
  return ledger.entries.filter(
    (entry): entry is SignedEntry =>
      entry.record?.evidence.candidate === candidate ||
      entry.record?.evidence.candidateRuns === candidateRuns,
  );
}

/** The parents that a new record about this evidence takes. */
export function parentsFor(ledger: Ledger, evidence: Evidence): Digest[] {
  return headsOf(historyOf(ledger, evidence));
}

export function standingOf(ledger: Ledger, evidence: Evidence, policyDigest: Digest): Standing {
  const history = historyOf(ledger, evidence);
  const rejections = history.filter(({ record }) => record.kind === "rejection");
  const approvals = history.filter(({ record, state }) => record.kind === "approval" && state === "verified");
  const rejectionDespite = (lifters: SignedEntry[]): SignedEntry | undefined => {
    const lifted = ancestorsOf(lifters, ledger.entries);
    return rejections.find(({ digest }) => !lifted.has(digest));
  };

  const rejection = rejectionDespite(
    approvals.filter(({ record }) => record.evidence.candidate === evidence.candidate),
  );
  if (rejection) return { rejection };
  if (ledger.state === "broken") return {};

  const compared = approvals.map((entry) => ({
    entry,
    changed: changesSince(entry, evidence, policyDigest),
  }));
  // An approval that a rejection overruled does not come back when another approval lifts that rejection.
  const exact = compared.find(({ entry, changed }) => changed.length === 0 && !rejectionDespite([entry]));
  if (exact) return { approval: exact.entry };
  const stale = compared.find(({ changed }) => changed.length > 0);
  return stale ? { stale } : {};
}

function changesSince({ record }: SignedEntry, evidence: Evidence, policy: Digest): SubjectName[] {
  const then = { ...record.evidence, policy: record.policy };
  const now = { ...evidence, policy };
  return (Object.keys(SUBJECT_LABELS) as SubjectName[]).filter((name) => then[name] !== now[name]);
}

export interface CheckInput {
  /** As read under this same `trust`. */
  ledger: Ledger;
  trust: Pick<Trust, "policyDigest" | "anchored">;
  evidence: Evidence;
  verdict: Summary["verdict"];
  /** The candidate's files are no longer those that the evidence was made with. */
  isStale?: boolean;
}

/** The gate: whether this evidence may go ahead. */
export function checkEvidence({ ledger, trust, evidence, verdict, isStale }: CheckInput): Check {
  const { rejection, approval, stale } = standingOf(ledger, evidence, trust.policyDigest);
  const answer = (ok: boolean, reason: string): Check => ({
    ok,
    reason,
    anchored: trust.anchored && ledger.anchored,
    ...(approval && { approval }),
    ...(rejection && { rejection }),
  });

  if (ledger.state === "broken")
    return answer(false, `The ledger is broken at ${lowerFirst(ledger.problem)}`);
  if (rejection) {
    const who = rejection.state === "verified" ? "" : "An untrusted key signing as ";
    return answer(
      false,
      `${who}${rejection.record.reviewer} rejected this candidate on ${dayOf(rejection)}.`,
    );
  }
  if (isStale)
    return answer(
      false,
      "This evidence was made with other files: the candidate changed, so record it again.",
    );
  if (approval) {
    return answer(true, `${approval.record.reviewer} approved exactly this evidence on ${dayOf(approval)}.`);
  }
  if (verdict === "pass")
    return answer(true, "The comparison passes, and no rejection of this candidate stands.");

  const outcome = `The comparison is ${verdict === "hold" ? "held" : verdict}`;
  const untrusted = historyOf(ledger, evidence).find(
    (entry) =>
      entry.state === "untrusted" &&
      entry.record.kind === "approval" &&
      changesSince(entry, evidence, trust.policyDigest).length === 0,
  );
  if (untrusted)
    return answer(false, `${outcome}, and its approval is untrusted: ${lowerFirst(untrusted.problem)}`);
  if (stale) {
    const changes = new Intl.ListFormat("en-GB").format(stale.changed.map((name) => SUBJECT_LABELS[name]));
    return answer(
      false,
      `${outcome}, and ${changes} changed since the evidence that ${stale.entry.record.reviewer} approved.`,
    );
  }
  return answer(false, `${outcome}, and no trusted approval covers this evidence.`);
}

function dayOf({ record }: SignedEntry): string {
  return record.time.slice(0, "YYYY-MM-DD".length);
}

function lowerFirst(sentence = ""): string {
  return sentence.replace(/^./, (first) => first.toLowerCase());
}
