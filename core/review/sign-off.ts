import { DAMAGED_STORE, InputError } from "../errors.ts";
import { type Digest, digestOf } from "../json/digest.ts";
import type { Signer } from "../keys/signer.ts";
import type { Commit } from "../ledger/append.ts";
import { readLedger, type SignedEntry } from "../ledger/ledger.ts";
import type { Evidence, SignOff, Summary } from "../ledger/record.ts";
import { listRecords } from "../ledger/record-files.ts";
import { signOff } from "../ledger/sign.ts";
import { historyOf, parentsFor, type Standing, standingOf } from "../ledger/standing.ts";
import { loadTrust } from "../ledger/trust.ts";
import { listDigest } from "../runs/digest.ts";
import { type Comparison, loadComparison } from "../store/comparisons.ts";
import type { Store } from "../store/store.ts";
import { plural } from "../words.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { causesOf } from "./causes.ts";
import { listDecisions } from "./decisions.ts";
import { outdatedIn } from "./outdated.ts";
import { isFindingKind } from "./rulings.ts";

/** Exactly what a signature would cover now. */
export interface Proposal {
  evidence: Evidence;
  policy: Digest;
  parents: Digest[];
  summary: Summary;
  /** Of all the above. Signing asks for it back, so nobody signs what they were not shown. */
  digest: Digest;
  /** Why it cannot be approved yet. It can always be rejected. */
  blockers: string[];
  /** Why an approval may be of no use. */
  outdated?: string;
  standing: Standing;
  /** The records about this candidate, newest first. */
  history: SignedEntry[];
}

export async function propose(workspace: Workspace, store: Store, comparison: Comparison): Promise<Proposal> {
  const { evidence } = comparison.summary;
  const trust = await loadTrust(workspace);
  const ledger = await readLedger(workspace, trust);
  // One snapshot, so that the counts and the blockers describe the same decisions. It is looked up again:
  // had it been saved anew or forgotten meanwhile, its old row would show nothing left to decide.
  const { summary, blockers } = store.read(() =>
    reviewOf(store, loadComparison(store, comparison.summary.id)),
  );
  if (ledger.state === "broken") blockers.push(`The ledger is broken. ${ledger.problem}`);
  const covered = { evidence, policy: trust.policyDigest, parents: parentsFor(ledger, evidence), summary };
  return {
    ...covered,
    digest: digestOf(covered),
    blockers,
    outdated: outdatedIn(workspace, evidence),
    standing: standingOf(ledger, evidence, trust.policyDigest),
    history: historyOf(ledger, evidence),
  };
}

/** Reads the ledger once, and then says where any evidence stands. */
export async function standings(workspace: Workspace): Promise<(evidence: Evidence) => Standing> {
  const trust = await loadTrust(workspace);
  const ledger = await readLedger(workspace, trust);
  return (evidence) => standingOf(ledger, evidence, trust.policyDigest);
}

/** Changes decisions, knowing whether a standing approval rests on them. None can land in between. */
export async function changeDecisions<T>(
  workspace: Workspace,
  store: Store,
  { summary }: Comparison,
  change: (isSigned: boolean) => T,
): Promise<T> {
  for (;;) {
    const seen = listRecords(workspace).join();
    const isSigned = (await standings(workspace))(summary.evidence).approval !== undefined;
    const done = store.write(() => listRecords(workspace).join() === seen && { result: change(isSigned) });
    if (done) return done.result;
  }
}

const CHANGED = "The review has changed since it was shown. Look again, then sign";

export interface Signing {
  kind: SignOff["kind"];
  reason: string;
  /** The digest of the proposal that the reviewer saw. */
  shown: Digest;
  signer: Signer;
  now: Date;
}

export async function signComparison(
  workspace: Workspace,
  store: Store,
  comparison: Comparison,
  { shown, ...signing }: Signing,
): Promise<SignedEntry> {
  const { evidence, policy, parents, summary, digest, blockers } = await propose(
    workspace,
    store,
    comparison,
  );
  if (digest !== shown) throw new InputError(CHANGED);
  if (signing.kind === "approval") requireNoBlockers(blockers);
  // A key may wait a long while for its passphrase, so the decisions are looked at again, and held still.
  const commit: Commit = (write) =>
    store.write(() => {
      const now = reviewOf(store, loadComparison(store, comparison.summary.id)).summary;
      if (now.decisions !== summary.decisions) throw new InputError(CHANGED);
      return write();
    });
  const request = { ...signing, evidence, policy, parents, summary };
  return signOff(workspace, request, signing.kind === "approval" ? commit : undefined);
}

export function requireNoBlockers(blockers: string[]): void {
  if (blockers.length > 0) throw new InputError(`This cannot be approved yet. ${blockers.join(" ")}`);
}

function reviewOf(store: Store, comparison: Comparison): { summary: Summary; blockers: string[] } {
  const { verdict, counts, id } = comparison.summary;
  const causes = causesOf(store, comparison);
  const total = (findings: boolean, field: "items" | "decided" | "regressions"): number =>
    causes.reduce((sum, cause) => sum + (isFindingKind(cause.kind) === findings ? cause[field] : 0), 0);
  const countCases = (where: string): number =>
    store.get<{ count: number }>(
      `SELECT count(*) AS count FROM cases c WHERE comparison = @row AND ${where}`,
      {
        row: comparison.row,
        id,
      },
    )?.count ?? 0;
  // A case that is not a pass has something to decide. Were that lost, nothing would seem to be open.
  const withItems = countCases(
    "EXISTS (SELECT 1 FROM items i WHERE i.comparison = c.comparison AND i.number = c.number)",
  );
  if (withItems < counts.hold + counts.unverifiable) throw new InputError(DAMAGED_STORE);
  const decisions = listDecisions(store, comparison);
  const byReason = Map.groupBy(decisions, ({ ruling, reason }) => `${ruling} ${reason}`);

  const summary: Summary = {
    verdict,
    counts,
    findings: total(true, "items"),
    accepted: total(true, "decided") - total(true, "regressions"),
    regressions: total(true, "regressions"),
    acknowledged: countCases(`verdict = 'unverifiable' AND NOT EXISTS (
      SELECT 1 FROM items i LEFT JOIN decisions d ON d.comparison = @id AND d.item = i.key
      WHERE i.comparison = c.comparison AND i.number = c.number AND d.item IS NULL)`),
    heldCasesOpened: countCases(
      "verdict = 'hold' AND key IN (SELECT key FROM opened_cases WHERE comparison = @id)",
    ),
    reasons: [...byReason.values()]
      .flatMap((same) =>
        same.slice(0, 1).map(({ ruling, reason }) => ({ ruling, reason, count: same.length })),
      )
      .sort((a, b) => b.count - a.count),
    decisions: listDigest(
      "decisions/1",
      decisions.map(({ item, ruling, reason }) => JSON.stringify([item, ruling, reason])),
    ),
  };
  const blockers = [
    [summary.findings - total(true, "decided"), "finding is undecided", "findings are undecided"] as const,
    [summary.regressions, "finding is marked as a regression", "findings are marked as regressions"] as const,
    [
      total(false, "items") - total(false, "decided"),
      "gap is not acknowledged",
      "gaps are not acknowledged",
    ] as const,
  ].flatMap(([count, one, many]) => (count > 0 ? [`${plural(count, one, many)}.`] : []));
  return { summary, blockers };
}
